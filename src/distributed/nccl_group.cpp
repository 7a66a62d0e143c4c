#include "distributed/nccl_group.h"

#include <utility>

#include <c10/core/DeviceGuard.h>
#include <c10/core/Stream.h>
#include <fmt/format.h>
#include <nccl.h>

#include "distributed/waiting.h"
#include "sav/error.h"

namespace sav {
namespace {

void check_nccl(ncclResult_t result) {
  if (result == ncclSuccess || result == ncclInProgress) return;
  throw SystemError(fmt::format(
      "NCCL failed: {} {}; run the same command to go on from the last checkpoint, and set NCCL_DEBUG=INFO to see more",
      ncclGetErrorString(result), ncclGetLastError(nullptr)));
}

}  // namespace

NcclGroup::NcclGroup(Ranks& ranks, c10::Device device, Time timeout) : timeout_(timeout) {
  std::vector<ncclUniqueId> id(ranks.is_leader() ? 1 : 0);
  if (ranks.is_leader()) check_nccl(ncclGetUniqueId(id.data()));
  const c10::DeviceGuard guard(device);
  ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
  config.blocking = 0;  // A call that blocks cannot be timed out.
  finish(ncclCommInitRankConfig(&communicator_, ranks.size(), ranks.gather(id).front(), ranks.rank(), &config));
}

void NcclGroup::sum(const at::Tensor& tensor) {
  const c10::DeviceGuard guard(tensor.device());
  float* const values = tensor.data_ptr<float>();
  finish(ncclAllReduce(values, values, tensor.numel(), ncclFloat, ncclSum, communicator_, /*stream=*/nullptr),
         [stream = c10::Stream(c10::Stream::DEFAULT, tensor.device())] { return stream.query(); });
}

void NcclGroup::close() {
  finish(ncclCommFinalize(communicator_));
  check_nccl(ncclCommDestroy(std::exchange(communicator_, nullptr)));
}

void NcclGroup::finish(int result, const std::function<bool()>& is_done) {
  try {
    check_nccl(static_cast<ncclResult_t>(result));
    wait_for_ranks(
        [&] {
          // Errors that arise after a call has returned show only here.
          ncclResult_t state = ncclSuccess;
          check_nccl(ncclCommGetAsyncError(communicator_, &state));
          check_nccl(state);
          return state == ncclSuccess && (!is_done || is_done());
        },
        timeout_);
  } catch (const std::exception&) {
    // This ends the kernels that wait for other ranks, without which the process could not exit.
    if (communicator_ != nullptr) ncclCommAbort(std::exchange(communicator_, nullptr));
    throw;
  }
}

}  // namespace sav
