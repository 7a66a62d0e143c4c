#include "media/picture/tone_map.h"

#include <cmath>
#include <string_view>

#include <fmt/format.h>

// Many builds of FFmpeg lack zscale, libplacebo needs Vulkan, and libswscale spends five seconds on its tables for
// every file. So the tonemap filter gets its linear light from lookup filters, where 1 stands for 1000 nits.

namespace sav {
namespace {

/// In units of HDR reference white, the 203 nits of a sheet of paper (ITU-R BT.2408).
constexpr double kPeak = 1000.0 / 203;
/// Light below this, which includes faces, is kept as it is. The rest, up to kPeak, is squeezed in above it.
constexpr double kKnee = 0.4;

constexpr std::string_view kBt2020ToBt709 =
    "colorchannelmixer=1.6605:-0.5876:-0.0728:0:-0.1246:1.1329:-0.0083:0:-0.0182:-0.1006:1.1187:0";

/// Applies `function`, an expression in ld(0) from 0 to 1, to each channel.
std::string curve(std::string_view function) {
  return fmt::format("lutrgb=r={0}:g={0}:b={0}", fmt::format("'st(0,val/maxval);0.5+maxval*min({},1)'", function));
}

// The transfer functions of ITU-R BT.2100.

std::string pq_to_light() {
  return curve("st(1,pow(ld(0),1/78.84375));10*pow(max(ld(1)-0.8359375,0)/(18.8515625-18.6875*ld(1)),1/0.15930176)");
}

/// The display brightens the scene by its luminance to the power of 0.2.
std::string hlg_to_light() {
  return fmt::format(
      "{0},split[scene][copy];[copy]colorchannelmixer={1}:{1}:{1},{2}[gain];[scene][gain]blend=all_mode=multiply",
      curve("if(lte(ld(0),0.5),ld(0)*ld(0)/3,(exp((ld(0)-0.55991073)/0.17883277)+0.28466892)/12)"),
      "0.2627:0.6780:0.0593:0", curve("pow(ld(0),0.2)"));
}

}  // namespace

std::string tone_map_filters(AVColorTransferCharacteristic transfer) {
  // The chain runs once, on a picture of all colours. Looking frames up in the result is twice as fast.
  return fmt::format(
      "haldclutsrc=level=8:rate=1:duration=1,format=gbrp16,{},format=gbrpf32,{},exposure={},"
      "tonemap=mobius:param={}:peak={}:desat=0,format=gbrp16,{},format=gbrpf32[table];[in][table]haldclut=clut=first",
      transfer == AVCOL_TRC_ARIB_STD_B67 ? hlg_to_light() : pq_to_light(), kBt2020ToBt709, std::log2(kPeak), kKnee,
      kPeak, curve("pow(ld(0),1/2.4)"));
}

}  // namespace sav
