// Compiles the kernels once for each instruction set. Only what is inside the pragmas may use
// AVX2, so no header is included there: its inline functions would be shared with the baseline.

#include <cstddef>

#include "sim/dynamics/contact_batch.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

// NOLINTBEGIN(readability-duplicate-include)
namespace tickbox {

namespace baseline {
#define TICKBOX_LANES 4
#include "sim/math/lanes.inl"
#undef TICKBOX_LANES

#include "sim/dynamics/two_points.inl"

#include "sim/dynamics/contact_kernels.inl"
}  // namespace baseline

const ContactKernels& baseline_contact_kernels() { return baseline::kContactKernels; }

#ifdef __x86_64__
#ifdef __clang__
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#else
#pragma GCC push_options
#pragma GCC target("avx2")
#endif

namespace avx2 {
#define TICKBOX_LANES 8
#include "sim/math/lanes.inl"
#undef TICKBOX_LANES

#include "sim/dynamics/two_points.inl"

#include "sim/dynamics/contact_kernels.inl"
}  // namespace avx2

#ifdef __clang__
#pragma clang attribute pop
#else
#pragma GCC pop_options
#endif

const ContactKernels& avx2_contact_kernels() { return avx2::kContactKernels; }
#endif

}  // namespace tickbox
// NOLINTEND(readability-duplicate-include)
