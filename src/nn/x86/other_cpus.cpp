// What this folder's headers declare, for other CPUs. Callers ask for a feature before they use its kernel.

#ifndef __x86_64__

#include <stdexcept>

#include "nn/x86/attention_avx512.h"
#include "nn/x86/cpu_features.h"
#include "nn/x86/half_attention.h"
#include "nn/x86/int16_layers.h"

namespace sav {
namespace {

[[noreturn]] void lack_kernel() { throw std::logic_error("an x86-64 kernel was called on another CPU"); }

}  // namespace

bool cpu_has_avx2() { return false; }
bool cpu_has_avx512() { return false; }
bool cpu_has_bf16() { return false; }
bool suits_avx512_attention(const at::Tensor&, int64_t) { return false; }

at::Tensor avx512_attention(const at::Tensor&, int64_t) { lack_kernel(); }
at::Tensor attend_among_halves(const at::Tensor&, const at::Tensor&, const at::Tensor&) { lack_kernel(); }
at::Tensor int16_attention(const at::Tensor&, int64_t) { lack_kernel(); }
std::shared_ptr<const Int16Panels> pack_int16(const at::Tensor&) { lack_kernel(); }
at::Tensor int16_linear(const at::Tensor&, const Int16Panels&, const std::optional<at::Tensor>&, AfterProduct,
                        const at::Tensor&) {
  lack_kernel();
}

}  // namespace sav

#endif
