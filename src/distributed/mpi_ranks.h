#pragma once

#include <memory>

#include "distributed/ranks.h"

namespace sav {

/// Starts MPI. Tensors on a GPU go through NCCL if the build has it, and otherwise through the host.
std::unique_ptr<Ranks> join_mpi_ranks();

}  // namespace sav
