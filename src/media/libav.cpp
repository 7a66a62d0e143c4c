#include "media/libav.h"

#include <array>
#include <cstdarg>

#include <spdlog/spdlog.h>

#include "core/text.h"
#include "media/libav_log.h"
#include "sav/error.h"

namespace sav {
namespace {

thread_local int64_t demuxer_errors = 0;

void forward_log(void* source, int level, const char* format, va_list arguments) {
  const int severity = level & 0xff;  // The upper bits are a colour.
  const bool from_demuxer = source != nullptr && *static_cast<const AVClass**>(source) == avformat_get_class();
  if (from_demuxer && severity <= AV_LOG_ERROR) ++demuxer_errors;
  if (severity > AV_LOG_WARNING || !spdlog::should_log(spdlog::level::debug)) return;
  std::array<char, 1024> line{};
  int with_prefix = 1;
  av_log_format_line2(source, level, format, arguments, line.data(), line.size(), &with_prefix);
  spdlog::debug("libav: {}", trim(line.data()));
}

}  // namespace

std::string libav_message(int status) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(status, text.data(), text.size());
  return text.data();
}

int check(int status, std::string_view action) {
  if (status < 0) throw SystemError(fmt::format("cannot {} ({})", action, libav_message(status)));
  return status;
}

void capture_libav_log() { av_log_set_callback(forward_log); }

int64_t demuxer_errors_logged() { return demuxer_errors; }

}  // namespace sav
