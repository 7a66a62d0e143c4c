#pragma once

#include <vector>

#include "media/demuxer.h"
#include "sav/media_info.h"

namespace sav {

/// Those that can be decoded, as MediaInfo::sound_stream() counts them. Valid until the demuxer rewinds.
std::vector<const AVStream*> sound_streams(const Demuxer& demuxer);

/// Fills in the streams beside the default one.
void describe_more_sound(const Demuxer& demuxer, MediaInfo& media);

/// For a file with a picture, which starts at `origin` on the container's clock. Selects another stream.
void describe_sound_span(Demuxer& demuxer, Time origin, MediaInfo& media);

}  // namespace sav
