#include "ingest/cards/chapters.h"

#include <cmath>
#include <regex>
#include <tuple>

#include <fmt/format.h>

#include "core/files.h"
#include "core/text.h"

namespace sav {
namespace {

std::optional<GoProName> chapter_of(const MediaInfo& media) {
  return media.video ? parse_gopro_name(media.path) : std::nullopt;
}

/// Whether a recorder began `next` with the sample after the last of `file`.
bool continues(const MediaInfo& file, const MediaInfo& next) {
  constexpr double kDay = 86400, kSlack = 0.001;  // Seconds.
  if (!file.audio || !next.audio || !file.audio->start_sample || !next.audio->start_sample) return false;
  if (file.audio->sample_rate != next.audio->sample_rate) return false;
  const double later =
      static_cast<double>(*next.audio->start_sample - *file.audio->start_sample) / file.audio->sample_rate;
  return std::abs(std::remainder(later - to_seconds(file.duration), kDay)) < kSlack;
}

/// When `next` starts on the clock of `file`, if it is the rest of the same transport stream.
std::optional<Time> continues_stream(const ProbedFile& file, const ProbedFile& next) {
  using namespace std::chrono_literals;
  constexpr Time kClockRange{(int64_t{1} << 33) * 100 / 9}, kLongestGroup = 12s, kSlack = 600ms;
  if (!file.transport_time || !next.transport_time) return std::nullopt;
  const Time start = (*next.transport_time - *file.transport_time + kClockRange + kSlack) % kClockRange - kSlack;
  const Time gap = start - file.media.duration;
  if (start < file.media.duration / 2 || gap < -kSlack || gap > kLongestGroup) return std::nullopt;
  // The picture resumes at the next key frame, but the sound never stopped.
  const Time sound_gap = gap + (next.media.sound_span ? next.media.sound_span->begin : Time{});
  return !next.media.audio || !next.media.video || sound_gap < kSlack ? std::optional(start) : std::nullopt;
}

std::string note_of_hole(const MediaInfo& after, int first_missing, int missing) {
  const std::string chapters = missing == 1
                                   ? fmt::format("chapter {} is", first_missing)
                                   : fmt::format("chapters {} to {} are", first_missing, first_missing + missing - 1);
  return fmt::format("{}: {} missing before it, which leaves a hole in the recording; copy the whole card to close it",
                     after.path.string(), chapters);
}

void join_inputs(std::vector<Recording>& recordings) {
  for (auto first = recordings.begin(); first != recordings.end(); ++first) {
    const auto others = std::stable_partition(first + 1, recordings.end(), [&](const Recording& other) {
      return !are_simultaneous(first->first(), other.first());
    });
    for (auto other = others; other != recordings.end(); ++other)
      first->other_inputs.push_back(std::move(other->files));
    recordings.erase(others, recordings.end());
  }
}

}  // namespace

std::optional<GoProName> parse_gopro_name(const fs::path& file) {
  const std::string stem = to_lower(file.stem().string());
  const auto digits_from = [&](size_t at) { return stem.find_first_not_of("0123456789", at) == std::string::npos; };
  if (stem.size() != 8 || !digits_from(4) || extension_of(file) != ".mp4") return std::nullopt;
  const int recording = std::stoi(stem.substr(4));
  if (stem.starts_with("gopr")) return GoProName{recording, 1};
  if (!digits_from(2)) return std::nullopt;
  const int chapter = std::stoi(stem.substr(2, 2));
  if (stem.starts_with("gp")) return GoProName{recording, chapter + 1};
  if (stem.starts_with("gx") || stem.starts_with("gh")) return GoProName{recording, chapter};
  return std::nullopt;
}

bool are_simultaneous(const MediaInfo& a, const MediaInfo& b) {
  static const std::regex input(
      R"(([ _-]?(tr|trk|track|ch|channel|in|input|mic|iso)[ _-]?[0-9lr_]*|[ _-](lr|ms|mix)|s[1-8]{1,2})$)"),
      number("[0-9]+");
  if (a.video || b.video || a.duration != b.duration || a.audio->start_sample != b.audio->start_sample) return false;
  if (a.path.parent_path() != b.path.parent_path()) return false;
  if (a.audio->start_sample > 0) return true;
  // Without a time, files that are split by size are equally long too, but their names differ only in a counter.
  const auto less = [](const MediaInfo& media, const std::regex& part) {
    return std::regex_replace(to_lower(media.path.stem().string()), part, "");
  };
  return less(a, input) == less(b, input) || less(a, number) != less(b, number);
}

std::vector<Recording> join_chapters(std::vector<ProbedFile> files, std::vector<std::string>& notes) {
  std::ranges::stable_sort(files, {}, [](const ProbedFile& file) {
    const GoProName name = chapter_of(file.media).value_or(GoProName{-1});
    return std::tuple(name.recording, name.chapter);
  });
  std::vector<Recording> recordings;
  std::optional<GoProName> previous;
  for (size_t i = 0; i < files.size(); ++i) {
    const MediaInfo& media = files[i].media;
    const std::optional<Time> start =
        i > 0 && !files[i - 1].lacks_key_frame ? continues_stream(files[i - 1], files[i]) : std::nullopt;
    if (start) {
      files[i - 1].damage.clear();
      Clip& before = recordings.back().files.back();
      before.media.continued_in = media.path;
      before = with_span(
          before, {before.offset, before.offset + *start + (files[i].lacks_key_frame ? media.duration : Time{})});
      if (!files[i].lacks_key_frame) recordings.back().files.push_back({media, recordings.back().length()});
      continue;
    }
    if (files[i].lacks_key_frame) {
      files[i].damage = "has no frame that can be decoded without the file before it, and is left out";
      continue;
    }
    const std::optional<GoProName> name = chapter_of(media);
    const int expected = name && previous && previous->recording == name->recording ? previous->chapter + 1 : 1;
    previous = name;
    auto joined =
        std::ranges::find_if(recordings, [&](const Recording& r) { return continues(r.files.back().media, media); });
    // After a chapter that is cut short, nobody knows when the next begins.
    if (name && expected > 1 && name->chapter == expected && files[i - 1].damage.empty())
      joined = std::prev(recordings.end());
    if (joined != recordings.end()) {
      joined->files.push_back({media, joined->length()});
      continue;
    }
    const int missing = name ? std::max(0, name->chapter - expected) : 0;
    if (missing > 0) notes.push_back(note_of_hole(media, expected, missing));
    recordings.push_back(
        {.files = {{media}}, .chapters_missing = expected > 1 ? missing : 0, .created = files[i].created});
  }
  for (const ProbedFile& file : files) {
    if (!file.damage.empty()) notes.push_back(fmt::format("{} {}", file.media.path.string(), file.damage));
  }
  join_inputs(recordings);
  return recordings;
}

}  // namespace sav
