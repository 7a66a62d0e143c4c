#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "sav/time.h"

namespace sav {

/// Reads the times of one file, which may be seconds, clock times or timecode.
class TimestampReader {
 public:
  /// Timecode counts frames at `rate`. Until that is known, it is read to the second.
  TimestampReader(std::filesystem::path path, std::optional<FrameRate> rate) : path_(std::move(path)), rate_(rate) {}

  /// Must see each line of times before any is read. Teams pads no field, so its "0:0:2.90" is 2.09 s.
  void preview(std::string_view timing);
  /// Nothing if `text` is no time. Timecode that the rate cannot have is an Error that names `line`.
  std::optional<Time> read(std::string_view text, int line);
  /// The same for "01:00:00:12" and the drop-frame "01:00:00;12" alone.
  std::optional<Time> read_timecode(std::string_view text, int line);
  /// As RawNarration::timecode_second, for what has been read.
  [[nodiscard]] std::optional<double> timecode_second() const { return timecode_second_; }

 private:
  std::filesystem::path path_;
  std::optional<FrameRate> rate_;
  bool unpadded_ = false;
  std::optional<double> timecode_second_;
};

/// "00:01:02,500", with `point` before the milliseconds. A time before zero is written as zero.
std::string format_timestamp(Time time, char point);

}  // namespace sav
