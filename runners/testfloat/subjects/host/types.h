/* The C types behind TestFloat's, and their way to and from the words of a batch. Bits are copied
 * and never converted, so a signalling NaN arrives as it is.
 *
 * IF_T(...) is its arguments where the compiler has the type T, and otherwise nothing. */
#ifndef HOST_TYPES_H
#define HOST_TYPES_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define NARROW_TYPE(name, type, bits_type)                                                         \
    typedef type name;                                                                             \
    static inline name load_##name(const uint64_t *words)                                          \
    {                                                                                              \
        bits_type bits = (bits_type)words[0];                                                      \
        name value;                                                                                \
        __builtin_memcpy(&value, &bits, sizeof value);                                             \
        return value;                                                                              \
    }                                                                                              \
    static inline void store_##name(uint64_t *words, name value)                                   \
    {                                                                                              \
        bits_type bits;                                                                            \
        __builtin_memcpy(&bits, &value, sizeof bits);                                              \
        words[0] = bits;                                                                           \
    }

#define LOW_WORD (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* The mask leaves out padding. */
#define WIDE_TYPE(name, type, high_mask)                                                           \
    typedef type name;                                                                             \
    static inline name load_##name(const uint64_t *words)                                          \
    {                                                                                              \
        uint64_t native[2] = {words[LOW_WORD], words[!LOW_WORD]};                                  \
        name value;                                                                                \
        __builtin_memcpy(&value, native, sizeof value);                                            \
        return value;                                                                              \
    }                                                                                              \
    static inline void store_##name(uint64_t *words, name value)                                   \
    {                                                                                              \
        uint64_t native[2] = {0};                                                                  \
        __builtin_memcpy(native, &value, sizeof value);                                            \
        words[0] = native[LOW_WORD];                                                               \
        words[1] = native[!LOW_WORD] & (high_mask);                                                \
    }

NARROW_TYPE(i32, int32_t, uint32_t)
NARROW_TYPE(i64, int64_t, uint64_t)
NARROW_TYPE(ui32, uint32_t, uint32_t)
NARROW_TYPE(ui64, uint64_t, uint64_t)

typedef bool boolean;

static inline void store_boolean(uint64_t *words, boolean value)
{
    words[0] = value;
}

NARROW_TYPE(f32, float, uint32_t)
NARROW_TYPE(f64, double, uint64_t)
#define IF_f32(...) __VA_ARGS__
#define IF_f64(...) __VA_ARGS__

#ifdef __FLT16_MANT_DIG__
NARROW_TYPE(f16, _Float16, uint16_t)
#define IF_f16(...) __VA_ARGS__
#else
#define IF_f16(...)
#endif

#if LDBL_MANT_DIG == 64 && (defined __x86_64__ || defined __i386__)
WIDE_TYPE(extF80, long double, 0xFFFF)
#define IF_extF80(...) __VA_ARGS__
#else
#define IF_extF80(...)
#endif

#if defined __HAVE_FLOAT128 && __HAVE_FLOAT128
WIDE_TYPE(f128, _Float128, UINT64_MAX)
#define IF_f128(...) __VA_ARGS__
#else
#define IF_f128(...)
#endif

#endif
