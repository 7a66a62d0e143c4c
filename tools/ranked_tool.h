#pragma once

#include <vector>

#include "command_line.h"

namespace sav {

/// run_tool() for a command that the processes of mpirun or srun can share. Each of `runs` is given the ranks. Only the
/// leader prints results and progress.
int run_ranked_tool(int argc, char** argv, const std::string& name, const std::vector<RunOptions*>& runs,
                    const std::function<void(CLI::App&)>& define);

}  // namespace sav
