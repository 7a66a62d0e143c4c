#include "nn/transfer.h"

#include <ATen/ATen.h>
#include <c10/core/DeviceGuard.h>
#include <c10/core/impl/VirtualGuardImpl.h>

namespace sav {

at::Tensor staged_for(c10::Device device, const at::Tensor& tensor) {
  if (!device.is_cuda() || !tensor.is_cpu()) return tensor;
  // A new thread would otherwise open the first GPU, which may be another process's.
  const c10::DeviceGuard guard(device);
  return tensor.contiguous().pin_memory();
}

at::Tensor upload(const at::Tensor& tensor, c10::Device device) {
  return staged_for(device, tensor).to(device, tensor.scalar_type(), /*non_blocking=*/device.is_cuda());
}

OwnStream::OwnStream(c10::Device device) {
  if (!device.is_cuda()) return;
  const c10::impl::VirtualGuardImpl backend(device.type());
  backend.getStream(device).synchronize();
  guard_.reset_stream(backend.getStreamFromGlobalPool(device));
}

}  // namespace sav
