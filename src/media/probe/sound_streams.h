#pragma once

#include <vector>

#include "media/container/demuxer.h"
#include "sav/media_info.h"

namespace sav {

/// The sound streams that can be decoded, in the order of MediaInfo::sound_stream(). Valid until the demuxer rewinds.
std::vector<const AVStream*> sound_streams(const Demuxer& demuxer);

/// Fills in the streams beside the default one.
void describe_more_sound(const Demuxer& demuxer, MediaInfo& media);

/// Fills in MediaInfo::sound_span for a file whose picture starts at `origin` on the container's clock. This changes
/// the demuxer's selected stream.
void describe_sound_span(Demuxer& demuxer, Time origin, MediaInfo& media);

}  // namespace sav
