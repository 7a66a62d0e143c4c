#include "media/truncation.h"

#include <algorithm>
#include <bit>
#include <fstream>
#include <ranges>
#include <span>

#include "core/fail.h"

namespace sav {
namespace {

/// Reads header fields. Whatever lies past the end of the file reads as zeros.
class Header {
 public:
  explicit Header(const std::filesystem::path& path) : file_(path, std::ios::binary) {}

  std::string text(uint64_t offset, size_t length) {
    std::string bytes(length, '\0');
    file_.clear();
    file_.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), static_cast<std::streamsize>(length));
    return bytes;
  }
  uint64_t big_endian(uint64_t offset, size_t length) { return AV_RB64(text(offset, 8).data()) >> (64 - 8 * length); }
  uint64_t little_endian(uint64_t offset, size_t length) {
    return AV_RL64(text(offset, 8).data()) & (UINT64_MAX >> (64 - 8 * length));
  }

 private:
  std::ifstream file_;
};

// Each of these gives the offset at which the file should end, or 0 if it does not say.

uint64_t riff_end(Header& header) {
  const uint64_t size = header.little_endian(4, 4);
  // A writer that cannot seek back leaves a number near 2^31 or 2^32.
  const bool placeholder = (size + 0x2000) % 0x80000000 < 0x4000 && size >= 0x2000;
  // Without the 8 bytes before the data, since some writers count those in.
  return placeholder ? 0 : size;
}

uint64_t matroska_end(Header& header) {
  uint64_t end = 0;
  for (const char* id : {"\x1A\x45\xDF\xA3", "\x18\x53\x80\x67"}) {  // The EBML header, then the segment.
    if (header.text(end, 4) != id) return 0;
    const int length = std::countl_zero(static_cast<uint8_t>(header.big_endian(end + 4, 1))) + 1;
    if (length > 8) return 0;
    const uint64_t unknown = (uint64_t{1} << (7 * length)) - 1;
    const uint64_t size = header.big_endian(end + 4, length) & unknown;
    if (size == unknown) return 0;
    end += 4 + length + size;
  }
  return end;
}

/// Follows the boxes to the end of the first `mdat`, or to the index that should come after it.
uint64_t mp4_end(Header& header) {
  constexpr int kMaxBoxes = 64;
  constexpr uint64_t kBoxHeader = 8;
  bool indexed = false;
  uint64_t end = 0;
  for (int box = 0; box < kMaxBoxes; ++box) {
    const std::string type = header.text(end + 4, 4);
    uint64_t size = header.big_endian(end, 4);
    if (size == 1) size = header.big_endian(end + kBoxHeader, 8);
    if (size < kBoxHeader) return 0;
    end += size;
    indexed = indexed || type == "moov" || type == "meta";
    if (type == "mdat" && !indexed && header.text(end + 4, 4) == "moov") return end + header.big_endian(end, 4);
    if (type == "mdat") return indexed ? end : end + kBoxHeader;
  }
  return 0;
}

/// A transport stream has no header, but is made of whole packets. Camcorders put a timestamp before each.
uint64_t transport_stream_end(Header& header, uint64_t file_size) {
  for (const uint64_t prefix : {0, 4}) {
    const uint64_t packet = 188 + prefix;
    const auto is_synced = [&](int index) { return header.text(index * packet + prefix, 1) == "G"; };
    if (std::ranges::all_of(std::views::iota(0, 4), is_synced)) return (file_size + packet - 1) / packet * packet;
  }
  return 0;
}

/// Every FLV tag states its size at both ends, so a whole file ends with a number that leads back to its twin.
uint64_t flv_end(Header& header, uint64_t file_size) {
  constexpr uint64_t kTagHeader = 11;
  const uint64_t tag_size = header.big_endian(file_size - 4, 4);
  const bool whole = header.big_endian(file_size - 4 - tag_size + 1, 3) + kTagHeader == tag_size;
  return whole ? file_size : file_size + 1;
}

uint64_t stated_end(Header& header, uint64_t file_size) {
  const std::string magic = header.text(0, 4);
  if (magic == "RIFF") return riff_end(header);
  if (magic == "FLV\1") return flv_end(header, file_size);
  if (magic == "RF64") return header.little_endian(20, 8);
  if (header.text(4, 4) == "ftyp") return mp4_end(header);
  return std::max(matroska_end(header), transport_stream_end(header, file_size));
}

void require_bytes(const std::filesystem::path& path, uint64_t needed) {
  const uint64_t size = std::filesystem::file_size(path);
  if (size >= needed) return;
  fail_in(path, "is truncated: it has {} bytes and should have {} or more; copy or export it again", size, needed);
}

}  // namespace

void require_stated_size(const std::filesystem::path& path) {
  Header header(path);
  require_bytes(path, stated_end(header, std::filesystem::file_size(path)));
}

void require_indexed_packets(const std::filesystem::path& path, const AVFormatContext& format) {
  for (AVStream* stream : std::span(format.streams, format.nb_streams)) {
    const AVIndexEntry* last = avformat_index_get_entry(stream, avformat_index_get_entries_count(stream) - 1);
    if (last != nullptr) require_bytes(path, last->pos + last->size);
  }
}

void fail_ended_early(const std::filesystem::path& path, Time reached, Time expected) {
  fail_in(path, "is truncated or damaged: it ends at {:.2f} s and should last {:.2f} s; copy or export it again",
          to_seconds(reached), to_seconds(expected));
}

}  // namespace sav
