#include "media/decode/nal_units.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>

namespace sav {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kStartCode = "\0\0\1"sv;

/// Reads the first byte of a NAL unit. Gives nothing if the unit is not a slice of a picture.
std::optional<bool> is_non_reference_slice(AVCodecID codec, uint8_t header) {
  if (codec == AV_CODEC_ID_H264) {
    const int type = header & 0x1F;
    return type == 1 || type == 5 ? std::optional(header == 1) : std::nullopt;
  }
  const int type = header >> 1;
  return type < 32 ? std::optional(type <= 8 && type % 2 == 0) : std::nullopt;
}

/// The size of the length field before each NAL unit, as in MP4; 0 if start codes separate them, as in MPEG-TS.
size_t length_bytes(const AVCodecParameters& codec) {
  const int field = codec.codec_id == AV_CODEC_ID_H264 ? 4 : 21;
  return codec.extradata_size > field && codec.extradata[0] == 1 ? (codec.extradata[field] & 3) + 1 : 0;
}

/// Takes the next NAL unit off `rest`. Gives nothing if its length is impossible.
std::optional<std::string_view> take_unit(std::string_view& rest, size_t prefix) {
  size_t length = 0;
  if (prefix == 0) {
    const size_t start = rest.find(kStartCode);
    rest.remove_prefix(start == std::string_view::npos ? rest.size() : start + kStartCode.size());
    length = std::min(rest.find(kStartCode), rest.size());
  } else {
    for (const char byte : rest.substr(0, prefix)) length = length << 8 | static_cast<uint8_t>(byte);
    rest.remove_prefix(prefix);
    if (length > rest.size()) return std::nullopt;
  }
  const std::string_view unit = rest.substr(0, length);
  rest.remove_prefix(length);
  return unit;
}

/// Encoders escape runs of zeros, and pad with them only at the end. A card's unreadable sector is copied as zeros.
bool has_blank_run(std::string_view slice) {
  const size_t run = slice.find("\0\0\0\0\0\0\0\0"sv);
  return run != std::string_view::npos && slice.find_first_not_of('\0', run) != std::string_view::npos;
}

}  // namespace

bool can_skip_non_reference(const AVCodecParameters& codec) {
  if (codec.codec_id == AV_CODEC_ID_H264) return true;
  if (codec.codec_id != AV_CODEC_ID_HEVC) return false;
  // In HEVC a higher temporal layer may still refer to it. The video parameter set counts the layers.
  const std::span<const uint8_t> setup(codec.extradata, codec.extradata_size);
  for (size_t i = 0; i + 6 <= setup.size(); ++i) {
    const bool is_parameter_set = AV_RB16(&setup[i]) == 0x4001 && AV_RB16(&setup[i + 4]) == 0xFFFF;
    if (is_parameter_set) return (setup[i + 3] & 0x0E) == 0;
  }
  return false;
}

PacketInfo inspect_packet(const AVCodecParameters& codec, const AVPacket& packet) {
  if (codec.codec_id != AV_CODEC_ID_H264 && codec.codec_id != AV_CODEC_ID_HEVC) return {};
  std::string_view rest(reinterpret_cast<const char*>(packet.data), packet.size);
  const size_t prefix = rest.starts_with("\0\0\0\1"sv) ? 0 : length_bytes(codec);
  std::optional<bool> non_reference;
  bool damaged = false;
  for (bool is_first = true; rest.size() > prefix; is_first = false) {
    const std::optional<std::string_view> unit = take_unit(rest, prefix);
    if (is_first && prefix > 0 && (!unit || unit->empty())) return {.damaged = true, .lacks_start = true};
    if (!unit || unit->empty()) break;  // Some cameras pad a packet, so the decoder judges the rest.
    const std::optional<bool> slice = is_non_reference_slice(codec.codec_id, unit->front());
    if (!non_reference) non_reference = slice;
    damaged = damaged || (slice && has_blank_run(*unit));
  }
  return {non_reference.value_or(false), damaged};
}

}  // namespace sav
