#pragma once

#include "media/libav.h"

namespace sav {

/// Whether no frame can depend on one that the decoder takes for a non-reference frame.
bool skips_exactly(const AVCodecParameters& codec);

/// What the structure of an H.264 or HEVC packet shows without decoding. Decoders miss much of this damage.
struct PacketFacts {
  bool non_reference = false;
  bool damaged = false;
  bool lacks_start = false;  ///< The damage may have begun in the packet before.
};

/// All false for other codecs.
PacketFacts inspect_packet(const AVCodecParameters& codec, const AVPacket& packet);

}  // namespace sav
