#pragma once

#include <optional>
#include <string_view>

#include "media/libav.h"

namespace sav {

/// The encoder tag of a video that this library rendered. Tools that encode it again put their own name there.
inline constexpr const char* kRenderEncoder = "Switch-a-View";

/// Empty if there is no such tag.
inline std::string_view tag_of(const AVDictionary* tags, const char* name) {
  const AVDictionaryEntry* tag = av_dict_get(tags, name, nullptr, 0);
  return tag != nullptr ? tag->value : "";
}

/// When the recording was made, counted from 1970. A time without a zone counts as UTC.
std::optional<Time> read_creation_time(const AVFormatContext& format);

}  // namespace sav
