#include "nn/x86/cpu_features.h"

#ifdef __x86_64__

#include <cstdlib>
#include <string_view>

namespace sav {
namespace {

bool is_allowed() {
  static const char* const capability = std::getenv("ATEN_CPU_CAPABILITY");
  return capability == nullptr || std::string_view(capability) != "default";
}

}  // namespace

bool cpu_has_avx2() {
  return is_allowed() && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("f16c");
}

bool cpu_has_avx512() { return is_allowed() && __builtin_cpu_supports("avx512f"); }

bool cpu_has_bf16() { return is_allowed() && __builtin_cpu_supports("avx512bf16"); }

}  // namespace sav

#endif
