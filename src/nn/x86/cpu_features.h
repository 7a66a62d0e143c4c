#pragma once

// This folder holds all that is particular to x86-64. On another CPU these are false, and LibTorch's own operators do
// the work. LibTorch's variable ATEN_CPU_CAPABILITY=default makes them false on x86-64 too.

namespace sav {

/// With FMA and F16C.
bool cpu_has_avx2();

bool cpu_has_avx512();

/// Without these instructions bf16 is emulated, and slower than fp32.
bool cpu_has_bf16();

}  // namespace sav
