#include "distributed/nccl_group.h"

#include <c10/core/DeviceGuard.h>
#include <fmt/format.h>
#include <nccl.h>

#include "sav/error.h"

namespace sav {
namespace {

void check_nccl(ncclResult_t result) {
  if (result == ncclSuccess) return;
  throw SystemError(fmt::format("NCCL failed: {} {}; start one rank for each GPU, and set NCCL_DEBUG=INFO to see more",
                                ncclGetErrorString(result), ncclGetLastError(nullptr)));
}

}  // namespace

NcclGroup::NcclGroup(Ranks& ranks, c10::Device device) {
  std::vector<ncclUniqueId> id(ranks.is_leader() ? 1 : 0);
  if (ranks.is_leader()) check_nccl(ncclGetUniqueId(id.data()));
  const c10::DeviceGuard guard(device);
  check_nccl(ncclCommInitRank(&communicator_, ranks.size(), ranks.gather(id).front(), ranks.rank()));
}

void NcclGroup::sum(const at::Tensor& tensor) {
  const c10::DeviceGuard guard(tensor.device());
  float* const values = tensor.data_ptr<float>();
  check_nccl(ncclAllReduce(values, values, tensor.numel(), ncclFloat, ncclSum, communicator_, /*stream=*/nullptr));
}

void NcclGroup::close() { check_nccl(ncclCommDestroy(communicator_)); }

}  // namespace sav
