#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace sav {

class Ranks;

/// What every command takes.
struct RunOptions {
  std::string config;                 ///< A preset's name or a JSON file; empty for the defaults.
  std::vector<std::string> settings;  ///< Each "key=value", such as "precision=fp32". They override `config`.
  std::string device = "auto";        ///< auto, cpu, cuda or cuda:N.
  std::filesystem::path cache;        ///< Where features are kept; empty for ~/.cache/switch-a-view.
  uint64_t seed = 0;
  bool force = false;      ///< Replace outputs that exist.
  Ranks* ranks = nullptr;  ///< The processes that share the work. The tools set it under mpirun or srun.
};

}  // namespace sav
