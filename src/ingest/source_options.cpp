#include "ingest/source_options.h"

#include <cmath>

#include "core/fail.h"
#include "core/text.h"

namespace sav {

Sync parse_sync(std::string_view text) {
  const std::string name = to_lower(text);
  if (name == "auto") return Sync::kAuto;
  if (name == "none") return Sync::kNone;
  if (name == "audio") return Sync::kAudio;
  if (name == "timecode") return Sync::kTimecode;
  fail("--sync {} is not available; use auto, none, audio or timecode", text);
}

int parse_channel(std::string_view text) {
  constexpr int kMostInAWav = 65535;
  if (to_lower(text) == "all") return kAllChannels;
  const std::optional<double> number = parse_number(text);
  if (!number || *number < 1 || *number > kMostInAWav || *number != std::floor(*number)) {
    fail("--audio-channel {} is not a channel; count them from 1, or write all", text);
  }
  return static_cast<int>(*number) - 1;
}

NamedTime parse_named_time(std::string_view option, std::string_view text) {
  constexpr std::string_view kTypesetMinus = "\u2212";
  const size_t equals = text.rfind('=');
  const std::string_view name = trim(text.substr(0, equals));
  std::string_view value = equals == std::string_view::npos ? "" : trim(text.substr(equals + 1));
  const bool negative = value.starts_with('-') || value.starts_with(kTypesetMinus);
  if (negative || value.starts_with('+'))
    value.remove_prefix(value.starts_with(kTypesetMinus) ? kTypesetMinus.size() : 1);
  const std::optional<Time> time = parse_time(value);
  if (name.empty() || !time) {
    fail("{0} {1} is not NAME=SECONDS; write {0} side=12.5 or {0} C0002.MP4=-1:15.5, within {2}", option, text,
         format_time(kMaxTime));
  }
  return {std::string(name), negative ? -*time : *time};
}

}  // namespace sav
