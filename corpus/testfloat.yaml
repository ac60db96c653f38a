# This machine's arithmetic against TestFloat's level-1 vectors, streamed from the testfloat_gen on
# PATH (https://github.com/ucb-bar/berkeley-testfloat-3):
#
#     conform-suite run --config testfloat.yaml --out results
#
# mulAdd is left out: IEEE 754 lets a processor choose whether 0 * inf + qNaN is invalid, x86 and
# TestFloat choose differently, and each rounding takes 6 million cases.
suites:
  rounded:
    backend: testfloat
    subject: host
    generator:
      command: &command testfloat_gen -level 1 -seed 1
      functions: [
        f32_add, f32_sub, f32_mul, f32_div, f32_sqrt, f64_add, f64_sub, f64_mul, f64_div, f64_sqrt,
        f64_to_f32, i32_to_f32, ui32_to_f32, i64_to_f32, ui64_to_f32, i64_to_f64, ui64_to_f64,
      ]
      roundings: &roundings [rnear_even, rminMag, rmin, rmax]
      tininess: &tininess [after, before] # The host declines the one that is not its own.

  to-integer:
    backend: testfloat
    subject: host
    generator:
      command: *command
      functions: [
        f32_roundToInt, f32_to_i32, f32_to_ui32, f32_to_i64, f32_to_ui64,
        f64_roundToInt, f64_to_i32, f64_to_ui32, f64_to_i64, f64_to_ui64,
      ]
      roundings: *roundings
      tininess: *tininess
      exact: true

  unrounded:
    backend: testfloat
    subject: host
    generator:
      command: *command
      functions: [
        f32_rem, f32_eq, f32_le, f32_lt, f32_eq_signaling, f32_le_quiet, f32_lt_quiet,
        f64_rem, f64_eq, f64_le, f64_lt, f64_eq_signaling, f64_le_quiet, f64_lt_quiet,
        f32_to_f64, i32_to_f64, ui32_to_f64,
      ]
      tininess: *tininess
