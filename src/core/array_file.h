#pragma once

// The safetensors format, without a tensor library. nn/safetensors.h turns its arrays into tensors.

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace sav {

/// A dense, little-endian array.
struct Array {
  std::string dtype;  ///< As safetensors spells it: "F32", "I16", "U8".
  std::vector<int64_t> shape;
  std::string_view bytes;
  std::shared_ptr<const void> owner;  ///< Keeps `bytes` alive. Null if the caller does.
};

/// Plain values as an array of bytes, [values, bytes in each]. They must have no padding.
template <class T>
  requires std::is_trivially_copyable_v<T>
Array array_of(std::vector<T> values) {
  const auto owner = std::make_shared<const std::vector<T>>(std::move(values));
  return {"U8",
          {std::ssize(*owner), sizeof(T)},
          {reinterpret_cast<const char*>(owner->data()), owner->size() * sizeof(T)},
          owner};
}

/// Undoes array_of().
template <class T>
  requires std::is_trivially_copyable_v<T>
std::vector<T> values_of(const Array& array) {
  std::vector<T> values(array.bytes.size() / sizeof(T));
  array.bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
  return values;
}

struct ArrayFile {
  std::map<std::string, Array> arrays;
  std::map<std::string, std::string> metadata;

  /// Puts a checksum of the arrays and the metadata under the metadata key "checksum".
  void add_checksum();
  [[nodiscard]] bool has_checksum() const;
  /// Reads all of the arrays. False if the checksum is wrong or absent.
  [[nodiscard]] bool is_intact() const;
};

/// The arrays are views of the mapped file, and keep it mapped.
ArrayFile read_array_file(const std::filesystem::path& path);

/// The arrays are views of `bytes`, which must outlive them. `name` is for messages.
ArrayFile parse_array_file(std::string_view bytes, const std::filesystem::path& name);

/// The file appears whole or not at all.
void write_array_file(const std::filesystem::path& path, const ArrayFile& contents);

}  // namespace sav
