#pragma once

#include <ATen/core/Tensor.h>

#include "distributed/ranks.h"

struct ncclComm;

namespace sav {

/// The GPUs of a job, one for each rank.
class NcclGroup {
 public:
  NcclGroup(Ranks& ranks, c10::Device device);

  /// Queued on the default stream, where training runs.
  void sum(const at::Tensor& tensor);
  /// Not the destructor's job: after a failure it would wait for ranks that are gone.
  void close();

 private:
  ncclComm* communicator_ = nullptr;
};

}  // namespace sav
