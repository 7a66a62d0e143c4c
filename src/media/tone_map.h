#pragma once

#include "media/libav.h"

namespace sav {

/// Whether the frame's transfer function is PQ or HLG.
inline bool is_hdr(const AVFrame& frame) {
  return frame.color_trc == AVCOL_TRC_SMPTE2084 || frame.color_trc == AVCOL_TRC_ARIB_STD_B67;
}

/// Converts `hdr`, RGB48 in BT.2020 with the given transfer function, to `sdr`, RGB24 in BT.709 of the same size.
/// libswscale can do this too, but spends about five seconds on its tables for every file.
void tone_map(const AVFrame& hdr, AVColorTransferCharacteristic transfer, AVFrame& sdr);

}  // namespace sav
