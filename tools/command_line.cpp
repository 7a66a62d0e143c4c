#include "command_line.h"

#include <cstdio>
#include <span>

#include <spdlog/sinks/dist_sink.h>
#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/interrupt.h"
#include "core/wsl.h"
#include "datasets/manifest.h"
#include "flag_names.h"
#include "sav/log.h"

namespace sav {
namespace {

constexpr int kExitFailure = 1;
constexpr int kExitBadInput = 2;

class FlagSink : public spdlog::sinks::dist_sink_mt {
 public:
  using dist_sink::dist_sink;

 protected:
  void sink_it_(const spdlog::details::log_msg& message) override {
    const std::string text = with_flags({message.payload.begin(), message.payload.end()});
    spdlog::details::log_msg changed = message;
    changed.payload = text;
    dist_sink::sink_it_(changed);
  }
};

/// log_to_stderr(), with every message passed through with_flags().
void log_with_flags(Verbosity verbosity) {
  log_to_stderr(verbosity);
  std::vector<spdlog::sink_ptr>& sinks = spdlog::default_logger()->sinks();
  sinks = {std::make_shared<FlagSink>(sinks)};
}

/// The arguments, last first as CLI11 takes them, with each Windows path as WSL knows it. A path may follow a "=".
std::vector<std::string> reversed_arguments(std::span<char*> words) {
  std::vector<std::string> arguments;
  for (size_t i = words.size(); i-- > 1;) {
    const std::string word = words[i];
    if (word.starts_with("--remap") || std::string_view(words[i - 1]) == "--remap") {
      arguments.push_back(word);  // It says what to write for Windows.
      continue;
    }
    size_t start = word.starts_with("-o") ? 2 : 0;
    while (!is_windows_path(word.substr(start)) && word.find('=', start) != std::string::npos)
      start = word.find('=', start) + 1;
    // In "host=a:1" the value only looks like a drive.
    const std::string value = word.substr(start);
    const bool is_path = start == 0 || value.find_first_of("/\\") != std::string::npos;
    arguments.push_back(is_path ? word.substr(0, start) + from_windows_path(value) : word);
  }
  return arguments;
}

int report(const std::string& tool, const char* message, int exit_code) {
  std::fprintf(stderr, "%s: error: %s\n", tool.c_str(), with_flags(message).c_str());
  return exit_code;
}

}  // namespace

void add_run_options(CLI::App& command, RunOptions& run) {
  const std::string group = "General";
  command.add_option("--config", run.config, "A preset, or a JSON file of settings")
      ->type_name("PRESET|FILE")
      ->group(group);
  command.add_option("--set", run.settings, "Change one setting, as in precision=fp32")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false)
      ->group(group);
  command.add_option("--device", run.device, "auto (default), cpu, cuda, cuda:N or mps")
      ->type_name("DEVICE")
      ->group(group);
  command.add_option("--cache", run.cache, "Where features are kept (default ~/.cache/switch-a-view)")
      ->type_name("FOLDER")
      ->group(group);
  command.add_flag("--force", run.force, "Replace outputs that exist")->group(group);
  command.add_flag_callback("-q,--quiet", be_quiet, "Print only warnings and errors")->group(group);
}

void add_seed_option(CLI::App& command, RunOptions& run) {
  command.add_option("--seed", run.seed, "Fixes every random choice (default 0)")->type_name("N")->group("General");
}

CLI::Option* add_dataset_options(CLI::App& command, DatasetArguments& arguments) {
  const auto parse = [&arguments](const std::string& name) { arguments.dataset = parse_dataset(name); };
  CLI::Option* dataset = command.add_option_function<std::string>(
      "--dataset", parse, "The folder is a download of howto100m, egoexo4d or charades-ego");
  command.add_option("--split", arguments.split, "Only this part of it: train, val or test")
      ->type_name("NAME")
      ->needs(dataset);
  return dataset->type_name("NAME");
}

CLI::Option* add_time_option(CLI::App& command, const std::string& name, const std::function<void(Time)>& store,
                             const std::string& description) {
  const auto parse = [name, store](const std::string& text) {
    const std::optional<Time> time = parse_time(text);
    if (!time) fail("{} {} is not a length of time; write seconds, as in 2.5, or 1:30", name, text);
    store(*time);
  };
  return command.add_option_function<std::string>(name, parse, description)->type_name("SECONDS");
}

void set_short_help(CLI::App& app, const char* text) {
  app.formatter_fn(
      [text, whole = app.get_formatter()](const CLI::App* command, std::string name, CLI::AppFormatMode mode) {
        return mode == CLI::AppFormatMode::Normal ? text : whole->make_help(command, std::move(name), mode);
      });
}

void be_quiet() { log_with_flags(Verbosity::kWarnings); }

bool wants_summary() { return spdlog::should_log(spdlog::level::info); }

int run_tool(int argc, char** argv, const std::string& name, const std::function<void(CLI::App&)>& define) noexcept {
  try {
    log_with_flags(Verbosity::kNews);
    catch_interrupts();
    CLI::App app("", name);
    app.set_version_flag("--version", name + " " SAV_VERSION);
    app.set_help_all_flag("--help-all", "Print every option");
    app.get_formatter()->enable_footer_formatting(false);
    app.get_formatter()->column_width(32);
    define(app);
    for (CLI::App* command : app.get_subcommands({})) command->set_version_flag("--version", app.version());
    try {
      app.parse(reversed_arguments({argv, argv + argc}));
    } catch (const CLI::Success& request) {
      return app.exit(request);
    } catch (const CLI::ParseError& error) {
      const std::vector<CLI::App*> chosen = app.get_subcommands();
      fail("{}; see {}{} --help", error.what(), name, chosen.empty() ? "" : " " + chosen.front()->get_name());
    }
    if (std::fflush(stdout) != 0) throw SystemError("cannot write the results to standard output; free some space");
    return 0;
  } catch (const Error& error) {
    return report(name, error.what(), kExitBadInput);
  } catch (const std::bad_alloc&) {
    return report(name, "out of memory; close other programs, or lower the batch size", kExitFailure);
  } catch (const std::exception& error) {
    return report(name, error.what(), kExitFailure);
  }
}

}  // namespace sav
