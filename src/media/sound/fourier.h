#pragma once

#include <complex>
#include <memory>
#include <span>

namespace sav {

/// Fourier transforms of real signals of one size, a power of two. Neither direction is scaled.
class Fourier {
 public:
  explicit Fourier(int size);
  ~Fourier();

  /// What forward() reads and inverse() writes: `size` values.
  [[nodiscard]] std::span<float> signal();
  /// What forward() writes, and inverse() reads and overwrites: `size` / 2 + 1 bins.
  [[nodiscard]] std::span<std::complex<float>> spectrum();

  void forward();
  void inverse();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sav
