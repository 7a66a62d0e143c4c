#include "media/container/truncation.h"

#include <algorithm>
#include <bit>
#include <fstream>
#include <optional>
#include <ranges>
#include <vector>

#include "core/fail.h"
#include "media/libav.h"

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

struct Box {
  std::string type;
  uint64_t begin = 0, end = 0;
};

/// An MP4's top-level boxes, of which the last may reach past the end. Some cameras append data of their own.
std::vector<Box> mp4_boxes(Header& header, uint64_t file_size) {
  constexpr uint64_t kBoxHeader = 8;
  constexpr size_t kMaxBoxes = 1'000'000;
  std::vector<Box> boxes;
  for (uint64_t at = 0; at + kBoxHeader <= file_size && boxes.size() < kMaxBoxes; at = boxes.back().end) {
    uint64_t size = header.big_endian(at, 4);
    if (size == 0) size = file_size - at;
    if (size == 1) size = header.big_endian(at + kBoxHeader, 8);
    if (size < kBoxHeader) break;
    boxes.push_back({header.text(at + 4, 4), at, at + std::min(size, file_size + 1)});
  }
  return boxes;
}

Truncation mp4_truncation(const std::filesystem::path& path, Header& header, uint64_t file_size) {
  const std::vector<Box> boxes = mp4_boxes(header, file_size);
  const auto is_index = [&](const Box& box) {
    return (box.type == "moov" || box.type == "meta") && box.end <= file_size;
  };
  if (std::ranges::none_of(boxes, is_index)) {
    fail_in(path,
            "is truncated, and lacks the index without which nothing of it can be read; copy it again, or let the "
            "camera repair it");
  }
  const Box& last = boxes.back();
  if (last.type == "moof") return {.lacks_bytes = true, .usable_bytes = static_cast<int64_t>(last.begin)};
  return {.lacks_bytes = last.type == "mdat" && last.end > file_size, .usable_bytes = static_cast<int64_t>(file_size)};
}

/// Whether what follows the stated end of the sound is more sound, and not a chunk or a tag.
bool is_unfinished_wav(Header& header, uint64_t file_size) {
  constexpr uint64_t kChunkHeader = 8, kMaxPadding = 4096;
  constexpr int kMaxChunks = 64;
  if (header.text(8, 4) != "WAVE") return false;
  const bool is_rf64 = header.text(0, 4) == "RF64";
  uint64_t at = 12;
  for (int chunk = 0; chunk < kMaxChunks && at < file_size; ++chunk) {
    const bool is_data = header.text(at, 4) == "data";
    const uint64_t size = is_data && is_rf64 ? header.little_endian(28, 8) : header.little_endian(at + 4, 4);
    const uint64_t end = at + kChunkHeader + std::min(size, file_size);
    at = end + size % 2;
    if (!is_data) continue;
    if (at + kMaxPadding > file_size) return false;
    // Zeros after a stated length are space that the recorder set aside.
    const auto is_blank = [&](uint64_t offset) {
      return header.text(offset, kMaxPadding) == std::string(kMaxPadding, '\0');
    };
    if (size > 0 && is_blank(at) && is_blank(file_size - kMaxPadding)) return false;
    const auto begins_chunk = [&](uint64_t offset) {  // Some writers leave out the byte that makes a size even.
      const std::string id = header.text(offset, 4);
      return id.starts_with("ID3") || (std::ranges::all_of(id, [](char c) { return c >= ' ' && c <= '~'; }) &&
                                       offset + header.little_endian(offset + 4, 4) <= file_size);
    };
    return !begins_chunk(at) && !begins_chunk(end);
  }
  return false;
}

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

/// A transport stream has no header, but is made of whole packets. Camcorders put a timestamp before each. A file
/// that continues another may begin inside one.
uint64_t transport_stream_end(Header& header, uint64_t file_size) {
  constexpr uint64_t kPacket = 188, kSyncs = 8;
  const std::string start = header.text(0, (kSyncs + 1) * (kPacket + 4));
  for (const uint64_t stride : {kPacket, kPacket + 4}) {
    std::optional<uint64_t> end;
    for (uint64_t first = 0; first < stride; ++first) {
      const auto is_synced = [&](uint64_t index) { return start[first + index * stride] == 'G'; };
      if (!std::ranges::all_of(std::views::iota(uint64_t{0}, kSyncs), is_synced)) continue;
      // A byte of the timestamp can look like the sync byte for a while.
      end = std::min(end.value_or(UINT64_MAX),
                     first + kPacket + (file_size - first - kPacket + stride - 1) / stride * stride);
    }
    if (end) return *end;
  }
  return 0;
}

/// Every FLV tag states its size at both ends, so a whole file ends with the size in its last tag's header.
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
  if (const uint64_t end = matroska_end(header); end > 0) return end;
  return transport_stream_end(header, file_size);
}

}  // namespace

Truncation find_truncation(const std::filesystem::path& path) {
  Header header(path);
  const uint64_t size = std::filesystem::file_size(path);
  if (header.text(4, 4) == "ftyp") return mp4_truncation(path, header, size);
  return {stated_end(header, size) > size, is_unfinished_wav(header, size),
          header.text(0, 4) == "RIFF" && riff_end(header) + 8 == size, static_cast<int64_t>(size)};
}

std::string read_mp4_box(const std::filesystem::path& path, std::string_view type) {
  constexpr uint64_t kMaxBytes = 1 << 20;
  Header header(path);
  const std::vector<Box> boxes = mp4_boxes(header, std::filesystem::file_size(path));
  const auto box = std::ranges::find(boxes, type, &Box::type);
  return box == boxes.end() ? "" : header.text(box->begin, std::min(box->end - box->begin, kMaxBytes));
}

}  // namespace sav
