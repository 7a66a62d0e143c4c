#pragma once

#include <functional>

#include <CLI/CLI.hpp>

#include "sav/dataset.h"
#include "sav/time.h"

namespace sav {

/// Adds --config, --set, --device, --cache, --force and --quiet.
void add_run_options(CLI::App& command, RunOptions& run);

void add_seed_option(CLI::App& command, RunOptions& run);

struct DatasetArguments {
  std::optional<Dataset> dataset;
  std::string split;

  /// With --dataset, `path` is its folder, and is cleared.
  [[nodiscard]] std::optional<DatasetSource> take_root(std::filesystem::path& path) const {
    return dataset ? std::optional(DatasetSource{*dataset, std::exchange(path, {}), split}) : std::nullopt;
  }
};

/// Adds --dataset, which it returns, and --split.
CLI::Option* add_dataset_options(CLI::App& command, DatasetArguments& arguments);

/// Adds an option whose value is seconds, or minutes and seconds.
CLI::Option* add_time_option(CLI::App& command, const std::string& name, const std::function<void(Time)>& store,
                             const std::string& description);

/// Makes --help print `text`, which should fit one screen. --help-all lists every option.
void set_short_help(CLI::App& app, const char* text);

/// As --quiet does.
void be_quiet();

/// False after --quiet.
bool wants_summary();

/// The body of every main(): lets `define` add the options and callbacks, parses, and turns errors into exit codes.
int run_tool(int argc, char** argv, const std::string& name, const std::function<void(CLI::App&)>& define) noexcept;

}  // namespace sav
