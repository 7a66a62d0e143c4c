#include "narration/markup.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <filesystem>
#include <utility>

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
  if (!is_among(name, " b br c em font i lang rt ruby s span strong u v ")) return std::nullopt;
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
  const std::u8string utf8 = std::filesystem::path(std::u32string(1, code)).u8string();
  return std::string(utf8.begin(), utf8.end());
}

/// Takes the tag, entity or byte that `rest` begins with into `cue`, and returns its length.
size_t take_piece(DraftCue& cue, std::string_view rest, bool starts_line) {
  if (const auto tag = enclosed(rest, "<", ">")) {
    const size_t length = tag->size() + 2;
    if (const auto time = tag->find(':') == std::string_view::npos ? std::nullopt : parse_time(*tag)) {
      mark_time(cue, *time);
      return length;
    }
    if (const std::optional<std::string> name = style_tag_name(*tag, starts_line, rest.substr(length))) {
      if (name == "br") cue.text += '\n';
      if (!tag->starts_with('/') && is_among(*name, " b c font u ")) cue.highlight = cue.text.size();
      return length;
    }
  }
  if (rest.starts_with("[br]")) {  // SBV
    cue.text += '\n';
    return 4;
  }
  if (const auto placement = enclosed(rest, "{\\", "}")) return placement->size() + 3;
  if (const auto name = enclosed(rest, "&", ";")) {
    if (const std::optional<std::string> decoded = decode_entity(*name)) {
      cue.text += *decoded;
      return name->size() + 2;
    }
  }
  cue.text += rest.front();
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

void mark_time(DraftCue& cue, Time time) {
  if (cue.marks.empty() && !trim(cue.text).empty()) cue.marks.push_back({0, cue.begin});
  cue.marks.push_back({cue.text.size(), time});
}

void append_subtitle_text(DraftCue& cue, std::string_view text) {
  bool starts_line = true;
  while (!text.empty()) {
    const size_t size = cue.text.size();
    text.remove_prefix(take_piece(cue, text, starts_line));
    if (cue.text.size() == size) continue;
    starts_line = cue.text.back() == '\n' || (starts_line && (cue.text.back() == ' ' || cue.text.back() == '-'));
  }
}

}  // namespace sav
