#include "media/sound/fourier.h"

#include "media/libav.h"

extern "C" {
#include <libavutil/tx.h>
}

namespace sav {
namespace {

/// The transforms' vector instructions need libav's alignment.
struct AlignedFreer {
  void operator()(void* memory) const noexcept { av_free(memory); }
};

template <class T>
using Aligned = std::unique_ptr<T, AlignedFreer>;

template <class T>
Aligned<T> make_aligned(size_t count) {
  return Aligned<T>(static_cast<T*>(allocated(av_calloc(count, sizeof(T)))));
}

class Transform {
 public:
  Transform(int size, bool inverse) {
    AVTXContext* context = nullptr;
    const float scale = 1;
    check(av_tx_init(&context, &function_, AV_TX_FLOAT_RDFT, inverse ? 1 : 0, size, &scale, 0), "set up a transform");
    context_.reset(context);
  }

  template <class In, class Out>
  void run(In* in, Out* out) {
    function_(context_.get(), out, in, sizeof(In));
  }

 private:
  std::unique_ptr<AVTXContext, Freer<av_tx_uninit>> context_;
  av_tx_fn function_ = nullptr;
};

}  // namespace

struct Fourier::State {
  explicit State(int length) : size(length), forward(length, false), inverse(length, true) {}

  size_t size;
  Transform forward, inverse;
  Aligned<float> signal = make_aligned<float>(size + 2);
  Aligned<std::complex<float>> spectrum = make_aligned<std::complex<float>>(size / 2 + 1);
};

Fourier::Fourier(int size) : state_(std::make_unique<State>(size)) {}
Fourier::~Fourier() = default;

std::span<float> Fourier::signal() { return {state_->signal.get(), state_->size}; }
std::span<std::complex<float>> Fourier::spectrum() { return {state_->spectrum.get(), state_->size / 2 + 1}; }

void Fourier::forward() { state_->forward.run(state_->signal.get(), state_->spectrum.get()); }
void Fourier::inverse() { state_->inverse.run(state_->spectrum.get(), state_->signal.get()); }

}  // namespace sav
