#include "sim/math/instruction_set.h"

#include <cstdlib>

namespace tickbox {

InstructionSet default_instruction_set() {
#ifdef __x86_64__
  const char* wanted = std::getenv("TICKBOX_SIMD");  // NOLINT(concurrency-mt-unsafe): never set
  if (wanted != nullptr && wanted == name_of(InstructionSet::kBaseline)) {
    return InstructionSet::kBaseline;
  }
  if (__builtin_cpu_supports("avx2")) return InstructionSet::kAvx2;
#endif
  return InstructionSet::kBaseline;
}

std::string_view name_of(InstructionSet set) {
  return set == InstructionSet::kAvx2 ? "avx2" : "baseline";
}

}  // namespace tickbox
