#include "core/json_file.h"

#include <algorithm>

#include "core/fail.h"
#include "core/files.h"

namespace sav {
namespace {

/// Copying or printing a value recurses, so depth is stack.
constexpr int kMaxDepth = 64;
/// A value of two bytes in the file takes up to 64 in memory.
constexpr int kMaxValues = 20'000'000;

/// Counted beforehand: the parser's own callback makes long arrays of objects quadratic.
void require_modest_shape(std::string_view text, const fs::path& name) {
  int depth = 0, values = 0;
  bool in_string = false;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    if (c == '[' || c == '{') ++depth;
    if (c == ']' || c == '}') --depth;
    if (depth > kMaxDepth) fail_in(name, "is nested more than {} deep; check that it is the right file", kMaxDepth);
    if ((c == ',' || c == '[' || c == '{') && ++values > kMaxValues) {
      fail_in(name, "has more than {} million values; check that it is the right file", kMaxValues / 1'000'000);
    }
  }
}

/// The library's message without its error number and position, and without its quotation of the input.
std::string_view cause_of(const nlohmann::json::exception& error) {
  std::string_view message = error.what();
  message = message.substr(0, message.find("; last read"));
  for (const std::string_view lead : {"] ", " - "}) {
    if (const size_t at = message.find(lead); at != std::string_view::npos) message.remove_prefix(at + lead.size());
  }
  return message;
}

}  // namespace

const nlohmann::json& member_of(const nlohmann::json& object, std::string_view key) {
  static const nlohmann::json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

std::string text_of(const nlohmann::json& object, std::string_view key) {
  const nlohmann::json& value = member_of(object, key);
  return value.is_string() ? value.get<std::string>() : "";
}

std::string with_nulls(std::string_view text) {
  std::string strict;
  bool in_string = false;
  while (!text.empty()) {
    size_t replaced = 0;
    for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
      if (!in_string && text.starts_with(word)) replaced = word.size();
    }
    const std::string_view next = text.substr(0, replaced > 0 ? replaced : text.front() == '\\' ? 2 : 1);
    strict += replaced > 0 ? "null" : next;
    if (next == "\"") in_string = !in_string;
    text.remove_prefix(next.size());
  }
  return strict;
}

nlohmann::json read_json(const fs::path& path) { return parse_json(read_text(path), path); }

nlohmann::json parse_json(std::string_view text, const fs::path& name) {
  require_modest_shape(text, name);
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::parse_error& error) {
    const auto line = 1 + std::ranges::count(text.substr(0, error.byte - 1), '\n');
    fail_in(name, "line {}: is not valid JSON ({}); correct it or export it again", line, cause_of(error));
  } catch (const nlohmann::json::out_of_range& error) {
    fail_in(name, "is not valid JSON ({:.80}); correct it or export it again", cause_of(error));
  }
}

}  // namespace sav
