# The small corpora that come with conform, each against a bundled subject, or built with cc:
#
#     conform-suite run --config smoke.yaml --out results
suites:
  gda:
    backend: gda
    paths: smoke/gda
    subject: decnumber
    expect: {cases: 38, min_passed: 38}

  testfloat:
    backend: testfloat
    paths: smoke/testfloat
    subject: host
    expect: {cases: 57} # How many of them are supported depends on the processor.

  mpfr:
    backend: mpfr
    paths: smoke/mpfr
    subject: mpfr
    expect: {cases: 81, min_passed: 81}

  itl:
    backend: itl
    paths: smoke/itl
    subject: mpfi
    expect: {cases: 78, min_passed: 62}

  yaml:
    backend: yaml
    paths: smoke/yaml
    subject: libyaml
    expect: {cases: 21, min_passed: 21}

  c:
    backend: c
    paths: smoke/c
    args: [--no-cache]
    expect: {cases: 7, min_passed: 7}

  c-program:
    backend: c
    paths: smoke/c/program
    args: [--no-cache, --kind=program]
    expect: {cases: 2, min_passed: 2}

  c-tap:
    backend: c
    paths: smoke/c/tap
    args: [--no-cache, --kind=tap]
    expect: {cases: 3, min_passed: 3}
