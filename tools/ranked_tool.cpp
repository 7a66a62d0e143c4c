#include "ranked_tool.h"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <thread>

#include <ATen/Parallel.h>

#include "core/fail.h"
#include "distributed/mpi_ranks.h"

namespace sav {
namespace {

// UCX, which MPI loads, takes SIGHUP over before main() begins, and training would outlive its terminal. What was set
// before, by nohup for one, is noted earlier still.
#ifdef __linux__
struct sigaction inherited_hangup;
[[gnu::used, gnu::section(".preinit_array")]] void (*note_hangup)() = [] {
  sigaction(SIGHUP, nullptr, &inherited_hangup);
};
void restore_hangup() { sigaction(SIGHUP, &inherited_hangup, nullptr); }
#else
void restore_hangup() {}
#endif

/// SLURM_NTASKS is not asked: a batch script has it too, where only one process runs.
int launched_processes() {
  for (const char* variable : {"PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* const value = std::getenv(variable)) return static_cast<int>(std::strtol(value, nullptr, 10));
  }
  return 1;
}

/// Joins the other processes, if mpirun or srun started any.
void join_ranks([[maybe_unused]] std::unique_ptr<Ranks>& ranks) {
  const int launched = launched_processes();
  if (launched <= 1) return;
#ifdef SAV_WITH_MPI
  ranks = join_mpi_ranks();
  if (ranks->size() == 1) {
    fail("{} processes were started, but MPI does not connect them; use srun --mpi=pmi2, or scripts/run -n", launched);
  }
  if (std::getenv("OMP_NUM_THREADS") != nullptr) return;
  const int fair_share = static_cast<int>(std::thread::hardware_concurrency()) / ranks->local_size();
  at::set_num_threads(std::clamp(fair_share, 1, at::get_num_threads()));
#else
  fail("{} processes were started, but this build has no MPI; install one and build again", launched);
#endif
}

}  // namespace

int run_ranked_tool(int argc, char** argv, const std::string& name, const std::vector<RunOptions*>& runs,
                    const std::function<void(CLI::App&)>& define) {
  restore_hangup();
  auto ranks = std::make_unique<Ranks>();
  const int exit_code = run_tool(argc, argv, name, [&](CLI::App& app) {
    join_ranks(ranks);
    if (!ranks->is_leader()) be_quiet();
    for (RunOptions* run : runs) run->ranks = ranks.get();
    define(app);
  });
  ranks->leave(exit_code);
  return exit_code;
}

}  // namespace sav
