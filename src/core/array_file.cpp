#include "core/array_file.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include <fmt/ranges.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/json_file.h"

namespace sav {
namespace {

using nlohmann::json;

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

constexpr uint64_t kMaxHeaderBytes = 100'000'000;  // The format's own limit.
constexpr const char* kMetadataKey = "__metadata__";
constexpr const char* kChecksumKey = "checksum";

/// Zero for a type that is not supported.
uint64_t item_bytes(const std::string& dtype) {
  static const std::map<std::string, uint64_t> sizes{{"F64", 8}, {"F32", 4}, {"F16", 2}, {"BF16", 2}, {"I64", 8},
                                                     {"I32", 4}, {"I16", 2}, {"I8", 1},  {"U8", 1},   {"BOOL", 1}};
  return sizes.contains(dtype) ? sizes.at(dtype) : 0;
}

[[noreturn]] void fail_damaged(const fs::path& name, std::string_view cause) {
  fail_in(name, "is not a whole safetensors file ({}); download or make it again", cause);
}

Array view_array(const std::string& key, const json& entry, std::string_view data, const fs::path& name) {
  Array array{entry.at("dtype").get<std::string>(), entry.at("shape").get<std::vector<int64_t>>()};
  uint64_t bytes = item_bytes(array.dtype);
  if (bytes == 0) fail_in(name, "tensor {} has the type {}; use unquantised weights", key, array.dtype);
  const auto [begin, end] = entry.at("data_offsets").get<std::pair<uint64_t, uint64_t>>();
  if (begin > end || end > data.size()) fail_damaged(name, fmt::format("it ends before tensor {} does", key));
  const bool countable = std::ranges::all_of(
      array.shape, [&](int64_t size) { return size >= 0 && !__builtin_mul_overflow(bytes, size, &bytes); });
  if (!countable || bytes != end - begin) fail_damaged(name, fmt::format("the shape of {} is not its size", key));
  array.bytes = data.substr(begin, bytes);
  return array;
}

json parse_header(std::string_view text, const fs::path& name) {
  try {
    return parse_json(text, name);
  } catch (const Error&) {
    fail_damaged(name, "its header cannot be read");
  }
}

std::string checksum_of(const ArrayFile& contents) {
  std::string summary;
  for (const auto& [name, array] : contents.arrays) {
    summary += fmt::format("{} {} {} {}\n", name, array.dtype, fmt::join(array.shape, "x"), hash_bytes(array.bytes));
  }
  for (const auto& [key, value] : contents.metadata) {
    if (key != kChecksumKey) summary += fmt::format("{} {}\n", key, hash_bytes(value));
  }
  return hash_bytes(summary);
}

}  // namespace

void ArrayFile::add_checksum() { metadata[kChecksumKey] = checksum_of(*this); }

bool ArrayFile::has_checksum() const { return metadata.contains(kChecksumKey); }

bool ArrayFile::is_intact() const { return has_checksum() && metadata.at(kChecksumKey) == checksum_of(*this); }

ArrayFile read_array_file(const fs::path& path) {
  const auto file = std::make_shared<const MappedFile>(path);
  ArrayFile contents = parse_array_file(file->bytes(), path);
  for (auto& [name, array] : contents.arrays) array.owner = file;
  return contents;
}

ArrayFile parse_array_file(std::string_view bytes, const fs::path& name) {
  uint64_t header_bytes = 0;
  if (bytes.size() < sizeof header_bytes) fail_damaged(name, "it has no header");
  std::memcpy(&header_bytes, bytes.data(), sizeof header_bytes);
  bytes.remove_prefix(sizeof header_bytes);
  if (header_bytes > std::min<uint64_t>(bytes.size(), kMaxHeaderBytes)) fail_damaged(name, "it has no whole header");
  try {
    const json header = parse_header(bytes.substr(0, header_bytes), name);
    ArrayFile contents;
    for (const auto& [key, entry] : header.get_ref<const json::object_t&>()) {
      if (key == kMetadataKey) {
        entry.get_to(contents.metadata);
      } else {
        contents.arrays[key] = view_array(key, entry, bytes.substr(header_bytes), name);
      }
    }
    return contents;
  } catch (const json::exception&) {
    fail_damaged(name, "its header cannot be read");
  }
}

void write_array_file(const fs::path& path, const ArrayFile& contents) {
  // Widest types first keeps every array aligned, since the format allows no padding between them.
  std::vector<std::pair<std::string, Array>> ordered(contents.arrays.begin(), contents.arrays.end());
  std::ranges::stable_sort(ordered, std::greater{}, [](const auto& named) { return item_bytes(named.second.dtype); });

  json header = json::object();
  if (!contents.metadata.empty()) header[kMetadataKey] = contents.metadata;
  size_t offset = 0;
  for (const auto& [key, array] : ordered) {
    const size_t end = offset + array.bytes.size();
    header[key] = {{"dtype", array.dtype}, {"shape", array.shape}, {"data_offsets", {offset, end}}};
    offset = end;
  }
  std::string text = header.dump(-1, ' ', false, json::error_handler_t::replace);
  text.append(-text.size() % 8, ' ');
  const uint64_t header_bytes = text.size();

  StagedFile file(path);
  file.append({reinterpret_cast<const char*>(&header_bytes), sizeof header_bytes});
  file.append(text);
  for (const auto& [key, array] : ordered) file.append(array.bytes);
  file.commit();
}

}  // namespace sav
