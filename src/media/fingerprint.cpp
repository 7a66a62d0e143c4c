#include "media/fingerprint.h"

#include <algorithm>

#include "core/checksum.h"

namespace sav {
namespace {

constexpr int kPlaces = 5;
/// A seek lands on a key frame, which may be the first for every place, and black.
constexpr int kPicturePackets = 8;
constexpr size_t kBytesPerPacket = 1024;

void add_packets(Demuxer& demuxer, Checksum& hash) {
  const bool is_picture = demuxer.stream().codecpar->codec_type == AVMEDIA_TYPE_VIDEO;
  for (int i = 0; i < (is_picture ? kPicturePackets : 1); ++i) {
    const PacketPtr packet = demuxer.read();
    if (!packet) return;
    const std::string_view bytes(reinterpret_cast<const char*>(packet->data), packet->size);
    // A picture begins with headers. Where a packet of uncompressed sound ends depends on libav's version.
    hash.add(bytes.substr(is_picture ? bytes.size() / 2 : 0, kBytesPerPacket));
    if (is_picture) hash.add(std::to_string(bytes.size()));
  }
}

}  // namespace

std::string read_fingerprint(Demuxer& demuxer, TimeSpan span) {
  Checksum hash;
  if (demuxer.has_full_index() && demuxer.stream().codecpar->codec_type == AVMEDIA_TYPE_VIDEO) {
    AVStream* stream = &demuxer.stream();
    for (int i = 0; i < avformat_index_get_entries_count(stream); ++i) {
      hash.add(std::to_string(avformat_index_get_entry(stream, i)->size));
    }
  }
  for (int place = 0; place < kPlaces; ++place) {
    const bool sought =
        !demuxer.is_still() && demuxer.seek(span.begin + span.length() * (2 * place + 1) / (2 * kPlaces));
    if (!sought && place == 0) demuxer.rewind();
    add_packets(demuxer, hash);
  }
  return hash.hex();
}

}  // namespace sav
