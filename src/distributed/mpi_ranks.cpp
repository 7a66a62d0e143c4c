#include "distributed/mpi_ranks.h"

#include <chrono>
#include <cstdlib>
#include <numeric>
#include <optional>
#include <thread>

#include <ATen/ATen.h>
#include <mpi.h>

#include "core/fail.h"
#include "distributed/nccl_group.h"
#include "sav/time.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

Time rank_timeout() {
  const char* const text = std::getenv("SAV_RANK_TIMEOUT");
  const std::optional<Time> timeout = text == nullptr ? std::optional<Time>(10min) : parse_time(text);
  if (!timeout || *timeout <= 0s) fail("SAV_RANK_TIMEOUT is '{}'; set it to a number of seconds", text);
  return *timeout;
}

/// MPI's own errors end the job, so no call's result needs checking.
class MpiRanks : public Ranks {
 public:
  MpiRanks() {
    int provided = 0, rank = 0, size = 0, local_rank = 0, local_size = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &local_rank);
    MPI_Comm_size(machine, &local_size);
    MPI_Comm_free(&machine);
    place(rank, size, local_rank, local_size);
  }

  void sum(const at::Tensor& tensor) override {
#ifdef SAV_WITH_NCCL
    if (tensor.is_cuda()) {
      if (!nccl_) nccl_.emplace(*this, tensor.device());
      return nccl_->sum(tensor);
    }
#endif
    const at::Tensor on_host = tensor.cpu();
    // MPI counts in an int.
    for (const at::Tensor& part : on_host.view(-1).split(int64_t{1} << 30)) {
      MPI_Iallreduce(MPI_IN_PLACE, part.data_ptr<float>(), static_cast<int>(part.numel()), MPI_FLOAT, MPI_SUM,
                     MPI_COMM_WORLD, &request_);
      finish(timeout_);
    }
    tensor.copy_(on_host);
  }

  bool any(bool flag) override {
    flag_ = flag ? 1 : 0;
    MPI_Iallreduce(MPI_IN_PLACE, &flag_, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD, &request_);
    finish(timeout_);
    return flag_ != 0;
  }

  void barrier() override {
    MPI_Ibarrier(MPI_COMM_WORLD, &request_);
    finish(timeout_);
  }

  void barrier_without_timeout() override {
    MPI_Ibarrier(MPI_COMM_WORLD, &request_);
    finish(std::nullopt);
  }

  void leave(int exit_code) override {
    if (exit_code != 0) {
      // The launcher drops what it has not yet read of the error message.
      std::this_thread::sleep_for(300ms);
      MPI_Abort(MPI_COMM_WORLD, exit_code);
    }
    barrier_without_timeout();
#ifdef SAV_WITH_NCCL
    if (nccl_) nccl_->close();
#endif
    MPI_Finalize();
  }

 private:
  std::vector<std::byte> gather_bytes(std::span<const std::byte> bytes, size_t item_size) override {
    const int count = static_cast<int>(bytes.size() / item_size);
    std::vector<int> counts(size()), firsts(size());
    MPI_Iallgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, MPI_COMM_WORLD, &request_);
    finish(timeout_);
    std::exclusive_scan(counts.begin(), counts.end(), firsts.begin(), 0);
    std::vector<std::byte> all(item_size * (firsts.back() + counts.back()));
    MPI_Datatype item = MPI_DATATYPE_NULL;
    MPI_Type_contiguous(static_cast<int>(item_size), MPI_BYTE, &item);
    MPI_Type_commit(&item);
    MPI_Allgatherv(bytes.data(), count, item, all.data(), counts.data(), firsts.data(), item, MPI_COMM_WORLD);
    MPI_Type_free(&item);
    return all;
  }

  /// MPI makes progress only while it is asked, so this spins at first, and then spares the core.
  void finish(std::optional<Time> timeout) {
    const auto began = std::chrono::steady_clock::now();
    for (int done = 0; MPI_Test(&request_, &done, MPI_STATUS_IGNORE), done == 0;) {
      const auto waited = std::chrono::steady_clock::now() - began;
      if (timeout && waited > *timeout) {
        throw SystemError(fmt::format(
            "another rank has been silent for {:g} s; run the same command to go on from the last checkpoint, and "
            "raise SAV_RANK_TIMEOUT if ranks really differ by that much",
            to_seconds(*timeout)));
      }
      waited < 2s ? std::this_thread::yield() : std::this_thread::sleep_for(100us);
    }
  }

  Time timeout_ = rank_timeout();
  MPI_Request request_ = MPI_REQUEST_NULL;
  int flag_ = 0;
#ifdef SAV_WITH_NCCL
  std::optional<NcclGroup> nccl_;
#endif
};

}  // namespace

std::unique_ptr<Ranks> join_mpi_ranks() { return std::make_unique<MpiRanks>(); }

}  // namespace sav
