#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <string_view>

#include <nlohmann/json.hpp>

#include "core/fail.h"

// Reading Hugging Face's JSON descriptions of tokenizers. Errors get their file name from blaming().
namespace sav::tokenizers {

[[noreturn]] inline void fail_as_unsupported(std::string_view what) {
  fail("{:.200} is not supported; choose a text encoder with a tokenizer like SmolLM2's or Llama's", what);
}

[[noreturn]] inline void fail_as_damaged(std::string_view cause) {
  fail("does not describe a tokenizer ({:.200}); download or export it again", cause);
}

/// The member `key`, or null if it is absent: the files use both for "none".
inline const nlohmann::json& optional_member(const nlohmann::json& object, std::string_view key) {
  static const nlohmann::json none;
  if (!object.is_object()) fail_as_damaged(fmt::format("expected an object that may hold \"{}\"", key));
  const auto member = object.find(key);
  return member == object.end() ? none : *member;
}

inline bool flag(const nlohmann::json& object, std::string_view key, bool otherwise = false) {
  const nlohmann::json& value = optional_member(object, key);
  if (value.is_null()) return otherwise;
  if (!value.is_boolean()) fail_as_damaged(fmt::format("{} must be true or false", key));
  return value;
}

inline int32_t token_id(const nlohmann::json& value) {
  if (!value.is_number_unsigned() || value.get<uint64_t>() > std::numeric_limits<int32_t>::max()) {
    fail_as_damaged(fmt::format("{:.40} is not a token id", value.dump()));
  }
  return value;
}

/// Returns `read()`. Whatever is wrong with the description, a missing member too, becomes an Error that names `file`.
template <class Read>
auto blaming(const std::filesystem::path& file, const Read& read) {
  try {
    try {
      return read();
    } catch (const nlohmann::json::exception& error) {
      const std::string_view message = error.what();
      fail_as_damaged(message.substr(message.find("] ") + 2));
    }
  } catch (const Error& error) {
    fail_in(file, "{}", error.what());
  }
}

}  // namespace sav::tokenizers
