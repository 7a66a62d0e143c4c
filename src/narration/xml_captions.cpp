#include <algorithm>

#include <pugixml.hpp>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "narration/formats.h"
#include "narration/markup.h"
#include "narration/timestamps.h"

namespace sav {
namespace {

/// Files differ in their namespace prefixes.
std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

std::string_view attribute_of(pugi::xml_node node, std::string_view name) {
  for (const pugi::xml_attribute attribute : node.attributes()) {
    if (local_name(attribute.name()) == name) return trim(attribute.value());
  }
  return {};
}

/// TTML's own frame rate, if it states one.
std::optional<FrameRate> stated_rate(pugi::xml_node root) {
  const std::optional<FrameRate> rate = parse_frame_rate(attribute_of(root, "frameRate"));
  const std::vector<std::string_view> ratio = split(attribute_of(root, "frameRateMultiplier"), ' ');
  // "1000 1001" and Apple's "999 1000" both mean NTSC's.
  const bool is_slowed = parse_number(ratio.front()) < parse_number(ratio.back());
  return rate && rate->den == 1 && is_slowed ? FrameRate{rate->num * 1000, 1001} : rate;
}

/// TTML, and YouTube's srv1 to srv3, which have the same shape: timed paragraphs that hold timed spans.
class XmlCaptionReader {
 public:
  XmlCaptionReader(const fs::path& path, pugi::xml_node root, std::optional<FrameRate> rate)
      : path_(path),
        is_ttml_(local_name(root.name()) == "tt"),
        is_timecode_(attribute_of(root, "timeBase") == "smpte"),
        drops_frames_(attribute_of(root, "dropMode") == "dropNTSC"),
        rate_(stated_rate(root).value_or(rate.value_or(FrameRate{120, 1}))),
        tick_rate_(parse_number(attribute_of(root, "tickRate")).value_or(stated_rate(root) ? rate_.fps() : 1)),
        stamps_(path, rate_) {
    read_children(root, Time{}, std::nullopt, 0);
    raw_.timecode_second = stamps_.timecode_second();
  }

  RawNarration release() && { return std::move(raw_); }

 private:
  struct Timing {
    std::optional<Time> begin, end;
  };

  [[noreturn]] void reject(std::string_view cause) const {
    fail_in(path_, "caption {}: {}; correct it or export it again", place_, cause);
  }

  /// "00:00:01.5", "00:00:01:12", or a count with one of TTML's units. `bare` is the seconds in a count without a unit.
  std::optional<Time> time_of(pugi::xml_node node, std::string_view name, double bare = 1) {
    const std::string_view text = attribute_of(node, name);
    if (text.empty()) return std::nullopt;
    const std::optional<Time> time = text.find(':') == std::string_view::npos ? count_of(text, bare) : clock_of(text);
    if (!time) reject(fmt::format("{}=\"{:.40}\" is not a time", name, text));
    return time;
  }

  [[nodiscard]] std::optional<Time> count_of(std::string_view text, double bare) const {
    const size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
    const std::pair<std::string_view, double> units[] = {
        {"", bare}, {"h", 3600}, {"m", 60}, {"s", 1}, {"ms", 1e-3}, {"f", 1 / rate_.fps()}, {"t", 1 / tick_rate_}};
    for (const auto& [unit, length] : units) {
      const double seconds = parse_number(text.substr(0, digits)).value_or(-1) * length;
      if (text.substr(digits) == unit && seconds >= 0 && seconds <= to_seconds(kMaxTime)) return from_seconds(seconds);
    }
    return std::nullopt;
  }

  std::optional<Time> clock_of(std::string_view text) {
    if (std::ranges::count(text, ':') != 3) return stamps_.read(text, place_);
    const size_t last_colon = text.rfind(':');
    std::string label(text.substr(0, text.find('.')));  // Without sub-frames.
    if (is_timecode_) {
      if (drops_frames_ && last_colon < label.size()) label[last_colon] = ';';
      return stamps_.read(label, place_);
    }
    // In media time the seconds are real ones, at any rate.
    const std::optional<Time> clock = parse_time(text.substr(0, last_colon));
    const std::optional<Time> frames = count_of(text.substr(last_colon + 1), 1 / rate_.fps());
    return clock && frames ? std::optional(*clock + *frames) : std::nullopt;
  }

  /// Times count from the parent's beginning, unless they are timecode.
  Timing timing_of(pugi::xml_node node, Time parent_begin) {
    const Time zero = is_timecode_ ? Time{} : parent_begin;
    std::optional<Time> begin = time_of(node, is_ttml_ ? "begin" : "start"), length = time_of(node, "dur");
    if (!is_ttml_ && !begin) {
      begin = time_of(node, "t", 1e-3);
      length = time_of(node, "d", 1e-3);
    }
    Timing timing;
    if (begin) timing.begin = zero + *begin;
    if (length) timing.end = timing.begin.value_or(parent_begin) + *length;
    if (const std::optional<Time> end = time_of(node, "end")) timing.end = zero + *end;
    return timing;
  }

  void check_depth(int depth) const {
    constexpr int kMaxDepth = 64;
    if (depth > kMaxDepth) reject(fmt::format("is nested more than {} deep", kMaxDepth));
  }

  void read_children(pugi::xml_node parent, Time begin, std::optional<Time> end, int depth) {
    check_depth(depth);
    const bool in_sequence = attribute_of(parent, "timeContainer") == "seq";
    for (const pugi::xml_node node : parent.children()) {
      const std::string_view name = local_name(node.name());
      const bool is_caption = name == "p" || name == "text";
      if (!is_caption && name != "body" && name != "div") continue;
      if (is_caption) ++place_;
      const Timing own = timing_of(node, begin);
      const Timing timing{own.begin.value_or(begin), own.end ? own.end : end};
      if (is_caption) {
        read_caption(node, timing, own.begin || begin > Time{} || timing.end, depth + 1);
      } else {
        read_children(node, *timing.begin, timing.end, depth + 1);
      }
      if (in_sequence) begin = timing.end.value_or(begin);
    }
  }

  void read_caption(pugi::xml_node node, const Timing& timing, bool is_timed, int depth) {
    RawUtterance utterance{.place = place_, .begin = *timing.begin, .end = timing.end};
    append_spans(node, utterance.begin, utterance, depth);
    if (trim(utterance.text).empty()) return;  // YouTube's paragraphs also add line ends.
    if (!is_timed) {
      if (utterance.marks.empty()) reject("has no times");
      utterance.begin = utterance.marks.front().begin;
      utterance.end = utterance.marks.back().end;
    }
    raw_.utterances.push_back(std::move(utterance));
  }

  void append_spans(pugi::xml_node parent, Time begin, RawUtterance& utterance, int depth) {
    check_depth(depth);
    for (const pugi::xml_node node : parent.children()) {
      const std::string_view name = local_name(node.name());
      if (name == "br") {
        utterance.text += '\n';
      } else if (name == "span" || name == "s") {
        const Timing timing = timing_of(node, begin);
        if (timing.begin) {
          mark_time(utterance, *timing.begin);
          utterance.marks.back().end = timing.end;
        }
        append_spans(node, timing.begin.value_or(begin), utterance, depth + 1);
      } else if (local_name(parent.name()) == "text") {
        append_subtitle_text(utterance, node.value());  // srv1 and srv2 escape their text twice.
      } else {
        std::ranges::replace_copy(std::string_view(node.value()), std::back_inserter(utterance.text), '\n', ' ');
      }
    }
  }

  const fs::path& path_;
  bool is_ttml_, is_timecode_, drops_frames_;
  FrameRate rate_;
  double tick_rate_;
  TimestampReader stamps_;
  int place_ = 0;
  RawNarration raw_{.place_noun = "caption"};
};

}  // namespace

RawNarration read_xml_captions(const fs::path& path, std::string_view text, std::optional<FrameRate> rate) {
  constexpr int kMaxTags = 2'000'000;
  if (std::ranges::count(text, '<') > kMaxTags) {
    fail_in(path, "has more than {} million tags; check that it is the right file", kMaxTags / 1'000'000);
  }
  pugi::xml_document document;
  const pugi::xml_parse_result parsed =
      document.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_ws_pcdata, pugi::encoding_utf8);
  if (!parsed) {
    fail_in(path, "line {}: is not valid XML ({}); export it again",
            1 + std::ranges::count(text.substr(0, parsed.offset), '\n'), parsed.description());
  }
  const pugi::xml_node root = document.document_element();
  if (const std::string_view name = local_name(root.name());
      name != "tt" && name != "timedtext" && name != "transcript") {
    fail_in(path, "is XML, but neither TTML nor YouTube's captions; export the captions as SRT or TTML");
  }
  return XmlCaptionReader(path, root, rate).release();
}

}  // namespace sav
