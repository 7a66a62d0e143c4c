#pragma once

#include <string>

#include "media/libav.h"

namespace sav {

/// Whether the frame's transfer function is PQ or HLG.
inline bool is_hdr(const AVFrame& frame) {
  return frame.color_trc == AVCOL_TRC_SMPTE2084 || frame.color_trc == AVCOL_TRC_ARIB_STD_B67;
}

/// In planar integer formats, the haldclut filter of FFmpeg 8.1 mixes up the channels.
inline constexpr AVPixelFormat kToneMapFormat = AV_PIX_FMT_GBRPF32;

/// Filters that take BT.2020 with the given transfer function to BT.709, in kToneMapFormat.
std::string tone_map_filters(AVColorTransferCharacteristic transfer);

}  // namespace sav
