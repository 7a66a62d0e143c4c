#pragma once

#include "media/libav.h"

namespace sav {

/// Whether the frames that the decoder takes for non-reference frames can be skipped without changing any other.
bool can_skip_non_reference(const AVCodecParameters& codec);

/// What the structure of an H.264 or HEVC packet shows without decoding. Decoders miss much of this damage.
struct PacketInfo {
  bool non_reference = false;
  bool damaged = false;
  bool lacks_start = false;  ///< The damage may have begun in the packet before.
};

/// All false for other codecs.
PacketInfo inspect_packet(const AVCodecParameters& codec, const AVPacket& packet);

}  // namespace sav
