/* Small things that C leaves out. */
#ifndef BASE_COMMON_H
#define BASE_COMMON_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* These evaluate their arguments twice. */
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* By bisection, the first index from `low` up to `high` for which a condition holds, or else
 * `high`. The condition names the index, and must also hold for every later one. */
#define FIRST_WHERE(index, low, high, condition)                                                   \
    __extension__({                                                                                \
        size_t first_ = (low), end_ = (high);                                                      \
        while (first_ < end_) {                                                                    \
            size_t index = first_ + (end_ - first_) / 2;                                           \
            if (condition)                                                                         \
                end_ = index;                                                                      \
            else                                                                                   \
                first_ = index + 1;                                                                \
        }                                                                                          \
        first_;                                                                                    \
    })

/* For a body that is written once and specialised by the constants that its callers pass. */
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 128")
#define ROLLED _Pragma("GCC unroll 1")

#if defined(__MINGW32__) && !defined(__clang__) /* where plain printf means Microsoft's */
#define PRINTF_STYLE gnu_printf
#else
#define PRINTF_STYLE printf
#endif
#define PRINTF_LIKE(format_index)                                                                  \
    __attribute__((format(PRINTF_STYLE, (format_index), (format_index) + 1)))

static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

#endif
