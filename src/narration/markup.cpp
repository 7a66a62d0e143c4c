#include "narration/markup.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include <unicode/unistr.h>

#include "core/text.h"
#include "narration/words.h"

namespace sav {
namespace {

/// The name of a known tag, in lower case; nothing for other text between angle brackets, which SRT does not escape.
/// `after` tells "<b>bold</b>" from "a<b>c".
std::optional<std::string> style_tag_name(std::string_view tag, bool starts_line, std::string_view after) {
  constexpr size_t kFarthestClose = 1000;
  const bool closes = tag.starts_with('/');
  if (closes) tag.remove_prefix(1);
  std::string name = to_lower(tag.substr(0, tag.find_first_of(" ./")));
  const std::string_view attributes = trim(tag.substr(std::min(tag.find(' '), tag.size())));
  if (!is_in_list(name, " b br c em font i lang rt ruby s span strong u v ")) return std::nullopt;
  if (closes) return name;
  if (name == "br") return attributes.empty() || attributes == "/" ? std::optional(name) : std::nullopt;
  const bool has_values = attributes.find('=') != std::string_view::npos;
  if (has_values && (name == "font" || name == "span")) return name;
  if (!attributes.empty() && name != "v" && name != "lang") return std::nullopt;
  const bool is_closed = to_lower(after.substr(0, kFarthestClose)).find("</" + name + ">") != std::string::npos;
  const bool has_class = tag.substr(name.size()).starts_with('.');
  return starts_line || is_closed || has_class ? std::optional(name) : std::nullopt;
}

std::optional<std::string> decode_entity(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kNamed = {
      {{"amp", "&"}, {"lt", "<"}, {"gt", ">"}, {"quot", "\""}, {"apos", "'"}, {"nbsp", " "}, {"lrm", ""}, {"rlm", ""}}};
  for (const auto& [known, text] : kNamed) {
    if (name == known) return std::string(text);
  }
  if (!name.starts_with('#')) return std::nullopt;
  const bool hex = name.starts_with("#x") || name.starts_with("#X");
  const char* const last = name.data() + name.size();
  uint32_t code = 0;
  if (std::from_chars(name.data() + (hex ? 2 : 1), last, code, hex ? 16 : 10).ptr != last) return std::nullopt;
  if (code < ' ' || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) return std::nullopt;
  std::string utf8;
  return icu::UnicodeString(static_cast<UChar32>(code)).toUTF8String(utf8);
}

/// Takes the tag, entity or byte that `rest` begins with into `utterance`, and returns its length.
size_t take_piece(RawUtterance& utterance, std::string_view rest, bool starts_line) {
  if (const auto tag = enclosed(rest, "<", ">")) {
    const size_t length = tag->size() + 2;
    if (const auto time = tag->find(':') == std::string_view::npos ? std::nullopt : parse_time(*tag)) {
      mark_time(utterance, *time);
      return length;
    }
    if (const std::optional<std::string> name = style_tag_name(*tag, starts_line, rest.substr(length))) {
      if (name == "br") utterance.text += '\n';
      if (!tag->starts_with('/') && is_in_list(*name, " b c font u ")) utterance.highlight = utterance.text.size();
      return length;
    }
  }
  if (rest.starts_with("[br]")) {  // SBV
    utterance.text += '\n';
    return 4;
  }
  if (const auto placement = enclosed(rest, "{\\", "}")) return placement->size() + 3;
  if (const auto name = enclosed(rest, "&", ";")) {
    if (const std::optional<std::string> decoded = decode_entity(*name)) {
      utterance.text += *decoded;
      return name->size() + 2;
    }
  }
  utterance.text += rest.front();
  return 1;
}

}  // namespace

std::optional<std::string_view> enclosed(std::string_view text, std::string_view open, std::string_view close) {
  constexpr size_t kLongestTag = 200;
  if (!text.starts_with(open)) return std::nullopt;
  text = text.substr(open.size(), kLongestTag);
  const size_t end = text.find(close);
  return end == std::string_view::npos ? std::nullopt : std::optional(text.substr(0, end));
}

void mark_time(RawUtterance& utterance, Time time) {
  if (utterance.marks.empty() && !trim(utterance.text).empty()) utterance.marks.push_back({0, utterance.begin});
  utterance.marks.push_back({utterance.text.size(), time});
}

void append_subtitle_text(RawUtterance& utterance, std::string_view text) {
  bool starts_line = true;
  while (!text.empty()) {
    const size_t size = utterance.text.size();
    text.remove_prefix(take_piece(utterance, text, starts_line));
    if (utterance.text.size() == size) continue;
    starts_line = utterance.text.back() == '\n' ||
                  (starts_line && (utterance.text.back() == ' ' || utterance.text.back() == '-'));
  }
}

}  // namespace sav
