#pragma once

#include <functional>

#include <ATen/core/Tensor.h>

#include "distributed/ranks.h"
#include "sav/time.h"

struct ncclComm;

namespace sav {

/// The GPUs of a job, one for each rank. An error of NCCL's, or a wait of over `timeout`, aborts the group and is a
/// SystemError.
class NcclGroup {
 public:
  NcclGroup(Ranks& ranks, c10::Device device, Time timeout);

  /// Runs on the default stream, as training does, and waits for it: any later wait for that stream would never end
  /// if a rank were gone.
  void sum(const at::Tensor& tensor);
  /// Not the destructor's job: after a failure it would wait for ranks that are gone.
  void close();

 private:
  /// Waits until the call that gave `result` is complete, and until `is_done` if there is one.
  void finish(int result, const std::function<bool()>& is_done = {});

  ncclComm* communicator_ = nullptr;
  Time timeout_;
};

}  // namespace sav
