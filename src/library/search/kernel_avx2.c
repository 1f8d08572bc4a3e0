/* The kernel for AVX2. */
#include "search/native_avx2.h"

#define KERNEL avx2_kernel
#include "search/kernel.h"
