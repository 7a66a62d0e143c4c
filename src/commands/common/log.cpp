#include "sav/log.h"

#include <spdlog/cfg/env.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "datasets/mat_file.h"
#include "media/libav_log.h"

namespace sav {
namespace {

/// "warning: " before a warning, and nothing before other messages.
class SeverityPrefix : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& message, const std::tm& /*time*/, spdlog::memory_buf_t& line) override {
    if (message.level == spdlog::level::info) return;
    fmt::format_to(std::back_inserter(line), "{}: ", spdlog::level::to_string_view(message.level));
  }
  [[nodiscard]] std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<SeverityPrefix>();
  }
};

}  // namespace

void log_to_stderr(Verbosity verbosity) {
  capture_libav_log();
  silence_matio_log();
  auto formatter = std::make_unique<spdlog::pattern_formatter>();
  formatter->add_flag<SeverityPrefix>('*').set_pattern("%*%v");
  auto logger = std::make_shared<spdlog::logger>("sav", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  logger->set_formatter(std::move(formatter));
  if (verbosity == Verbosity::kWarnings) logger->set_level(spdlog::level::warn);
  if (verbosity == Verbosity::kSilent) logger->set_level(spdlog::level::off);
  spdlog::set_default_logger(std::move(logger));
  if (verbosity == Verbosity::kNews) spdlog::cfg::load_env_levels();
}

}  // namespace sav
