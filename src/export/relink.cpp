#include "export/relink.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include "core/fail.h"
#include "core/file_kinds.h"
#include "core/interrupt.h"
#include "core/text.h"
#include "core/unicode.h"
#include "core/workers.h"
#include "core/wsl.h"
#include "media/probe/probe.h"
#include "timeline/media_files.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

/// An edit may lie in a home folder.
constexpr int kMaxSearchedNames = 200'000;

std::vector<Clip*> all_clips(Shoot& shoot) {
  std::vector<Clip*> clips;
  const auto add = [&](std::vector<Clip>& list) {
    for (Clip& clip : list) clips.push_back(&clip);
  };
  for (Camera& camera : shoot.cameras) add(camera.clips);
  for (Recorder& recorder : shoot.recorders) add(recorder.clips);
  add(shoot.sound);
  return clips;
}

std::optional<std::string> picture_difference(const VideoInfo& stored, const VideoInfo& found) {
  if (stored.width != found.width || stored.height != found.height) {
    return fmt::format("it is {}x{}, not {}x{}", found.width, found.height, stored.width, stored.height);
  }
  constexpr double kRateRounding = 0.002;  // People write 30 for 29.97.
  if (!found.variable_rate && std::abs(stored.rate.fps() / found.rate.fps() - 1) > kRateRounding) {
    return fmt::format("it runs at {} fps, not {}", format_frame_rate(found.rate), format_frame_rate(stored.rate));
  }
  // Version 1 edits hold misread starts at the NTSC rates, and for drop-frame labels.
  if (stored.timecode && found.timecode && stored.rate == found.rate && found.rate.den == 1 &&
      !stored.timecode->drop_frame && !found.timecode->drop_frame && stored.timecode->frame != found.timecode->frame) {
    return fmt::format("it starts at {}, not {}", format_timecode(found.timecode->frame, found.rate, false),
                       format_timecode(stored.timecode->frame, found.rate, false));
  }
  return std::nullopt;
}

bool has_sound_like(const MediaInfo& found, const AudioInfo& stored) {
  for (int stream = 0; stream < found.sound_streams(); ++stream) {
    const AudioInfo& sound = found.sound_stream(stream);
    if (sound.sample_rate == stored.sample_rate && sound.channels == stored.channels &&
        (!sound.start_sample || !stored.start_sample || sound.start_sample == stored.start_sample)) {
      return true;
    }
  }
  return false;
}

bool has_length_like(const MediaInfo& found, const MediaInfo& stored) {
  using namespace std::chrono_literals;
  // A length in whole seconds may have been rounded by hand.
  const Time slack = stored.duration % 1s == Time{} ? 500ms : 150ms;
  const auto is_near = [&](Time length) { return std::chrono::abs(length - stored.duration) <= slack; };
  return is_near(found.duration) || (!stored.video && found.sound_span && is_near(found.sound_span->end));
}

/// Why `found` is not the footage that `stored` describes; nothing if it is, as far as can be told.
std::optional<std::string> difference(const MediaInfo& stored, const MediaInfo& found) {
  const bool has_prints = !stored.fingerprint.empty() && !found.fingerprint.empty();
  if (has_prints && stored.fingerprint == found.fingerprint) return std::nullopt;
  if (!has_length_like(found, stored)) {
    return fmt::format("it lasts {}, not {}", format_time(found.duration), format_time(stored.duration));
  }
  if (stored.video && !found.video) return "it has no picture";
  if (auto why = stored.video ? picture_difference(*stored.video, *found.video) : std::nullopt) return why;
  if (stored.audio && !has_sound_like(found, *stored.audio)) return "its sound is not as the edit describes it";
  if (has_prints) return "it holds another recording";
  return std::nullopt;
}

/// How many names two paths share at their ends. A copy from a card may have changed their letter case.
int shared_names(fs::path one, fs::path other) {
  int count = 0;
  for (; one.has_filename() && fold_case(one.filename().native()) == fold_case(other.filename().native()); ++count) {
    one = one.parent_path();
    other = other.parent_path();
  }
  return count;
}

/// "https://host/a.mp4", which the edit's reader took for a relative path. It is not a file that has moved.
bool is_address(const fs::path& path) {
  return std::ranges::any_of(
      path, [](const fs::path& name) { return name.native().ends_with(':') && !is_windows_path(name.native()); });
}

/// The files at any depth of `root`, the nearest first, by their names in lower case.
std::multimap<std::string, fs::path> files_below(const fs::path& root) {
  std::multimap<std::string, fs::path> files;
  std::set<fs::path> seen;  // Links can lead in a circle.
  int names = 0;
  for (std::deque folders{root}; !folders.empty() && names < kMaxSearchedNames; folders.pop_front()) {
    throw_if_interrupted();
    std::error_code unreadable;
    if (!seen.insert(fs::canonical(folders.front(), unreadable)).second) continue;
    for (const fs::directory_entry& entry : fs::directory_iterator(folders.front(), unreadable)) {
      ++names;
      if (is_hidden(entry.path())) continue;
      if (entry.is_directory(unreadable)) {
        folders.push_back(entry.path());
      } else {
        files.emplace(fold_case(entry.path().filename().native()), entry.path());
      }
    }
  }
  return files;
}

/// Looks for the files of one edit. Several threads may ask at once.
class MediaFinder {
 public:
  MediaFinder(const std::map<fs::path, MediaInfo>& stored, const fs::path& edit_file, const std::vector<PathMap>& maps,
              MediaUse use)
      : stored_(stored), edit_file_(edit_file), folder_(plain_path(edit_file).parent_path()), maps_(maps), use_(use) {}

  /// Nothing for a file that only another machine has.
  std::optional<fs::path> find(const MediaInfo& media) {
    std::string obstacle;  // What was wrong with the first file that was tried.
    const auto fits = [&](const fs::path& path) {
      if (std::error_code absent; !fs::exists(path, absent)) return false;
      const std::optional<std::string> fault = fault_of(path, media);
      if (obstacle.empty()) obstacle = fault.value_or("");
      return !fault;
    };
    if (fits(media.path)) return media.path;
    const std::string mapped = mapped_path(media.path, maps_);
    const bool is_mapped = mapped != media.path.native();
    const std::string here = mounted_path(mapped).value_or(mapped);
    if (is_mapped && !is_windows_path(here) && fits(here)) return plain_path(here);

    for (const bool below : {false, true}) {
      if (is_address(media.path)) break;
      if (std::optional<fs::path> best = best_of(below ? namesakes_below(media) : places_beside(media), media, fits)) {
        return best;
      }
    }
    if (obstacle.empty() && is_mapped && use_ == MediaUse::kName && leads_elsewhere(media.path)) return std::nullopt;
    if (obstacle.empty()) {
      obstacle = fmt::format("{}: no such file{}", media.path.string(), is_mapped ? ", nor is there " + mapped : "");
    }
    fail("{}; put the footage that {} was made from back, or in the folder of that edit{}", obstacle,
         edit_file_.string(),
         use_ == MediaUse::kLearn
             ? ""
             : fmt::format(", or say where it is with `path_maps` '{}=FOLDER'", media.path.parent_path().string()));
  }

 private:
  static std::optional<std::string> fault_of(const fs::path& path, const MediaInfo& media) {
    try {
      const std::optional<std::string> why = difference(media, probe(path));
      return why ? std::optional(fmt::format("{}: is other footage than the edit's, since {}", path.string(), *why))
                 : std::nullopt;
    } catch (const Error& error) {
      return error.what();
    }
  }

  /// Where the file would be if a folder that held both it and the edit had moved.
  [[nodiscard]] std::vector<fs::path> places_beside(const MediaInfo& media) const {
    std::vector<fs::path> places;
    for (fs::path base = folder_; base.has_relative_path(); base = base.parent_path()) {
      fs::path tail = media.path.filename();
      for (fs::path rest = media.path; rest.has_relative_path(); tail = rest.filename() / tail) {
        places.push_back(base / tail);
        rest = rest.parent_path();
      }
    }
    return places;
  }

  std::vector<fs::path> namesakes_below(const MediaInfo& media) {
    std::call_once(listed_, [&] { below_ = files_below(folder_); });
    std::vector<fs::path> places;
    const auto [begin, end] = below_.equal_range(fold_case(media.path.filename().native()));
    for (auto file = begin; file != end; ++file) places.push_back(file->second);
    return places;
  }

  /// Two cameras of one make give their files the same names and formats, and often the same lengths.
  [[nodiscard]] bool could_be_another(const fs::path& place, const MediaInfo& media) const {
    return media.fingerprint.empty() && std::ranges::any_of(stored_, [&](const auto& other) {
             return other.first != media.path && shared_names(place, other.first) >= shared_names(place, media.path) &&
                    !difference(media, other.second);
           });
  }

  /// The one that fits and whose path ends most like the stored one.
  template <class Fits>
  std::optional<fs::path> best_of(std::vector<fs::path> places, const MediaInfo& media, const Fits& fits) const {
    const auto likeness = [&](const fs::path& place) { return shared_names(place, media.path); };
    std::erase_if(places, [&](const fs::path& place) {
      std::error_code absent;
      return place == media.path || !fs::exists(place, absent) || could_be_another(place, media);
    });
    std::ranges::stable_sort(places, std::greater(), likeness);
    const auto best = std::ranges::find_if(places, fits);
    if (best == places.end()) return std::nullopt;
    for (auto rival = best + 1; media.fingerprint.empty() && rival != places.end(); ++rival) {
      if (likeness(*rival) < likeness(*best) || fs::equivalent(*rival, *best) || !fits(*rival)) continue;
      fail_in(media.path, "has moved, and could be {} or {}; write the right path in {}", best->string(),
              rival->string(), edit_file_.string());
    }
    return *best;
  }

  /// Whether the maps that apply name another machine's folders. One that is here, or whose parent is, could have been
  /// looked into.
  [[nodiscard]] bool leads_elsewhere(const fs::path& file) const {
    return std::ranges::none_of(maps_, [&](const PathMap& map) {
      std::error_code absent;
      return mapped_path(file, {map}) == mapped_path(file, maps_) && !is_windows_path(map.to) &&
             fs::exists((fs::path(map.to) / "").parent_path().parent_path(), absent);
    });
  }

  const std::map<fs::path, MediaInfo>& stored_;
  fs::path edit_file_, folder_;
  const std::vector<PathMap>& maps_;
  MediaUse use_;
  std::once_flag listed_;
  std::multimap<std::string, fs::path> below_;
};

/// A map was written for the stored paths, unless it covers a new one.
void carry_over(std::vector<PathMap>& maps, const std::map<fs::path, fs::path>& places) {
  const auto covers = [](const std::vector<PathMap>& some, const fs::path& file) {
    return mapped_path(file, some) != file.native();
  };
  const std::vector<PathMap> given = maps;
  std::erase_if(maps, [&](const PathMap& map) {
    return std::ranges::any_of(places, [&](const auto& file) { return covers({map}, file.first); }) &&
           std::ranges::none_of(places, [&](const auto& file) { return covers({map}, file.second); });
  });
  for (const auto& [stored, place] : places) {
    const std::string name = mapped_path(stored, given);
    // The map that led to a file must not be applied to it again.
    if (covers(given, stored) && (!covers(given, place) || name == place.native())) maps.push_back({place, name});
  }
}

}  // namespace

std::vector<std::string> relink(Shoot& shoot, const fs::path& edit_file, std::vector<PathMap>& maps, MediaUse use) {
  const std::vector<Clip*> clips = all_clips(shoot);
  std::map<fs::path, MediaInfo> stored;
  std::vector<const MediaInfo*> files;
  for (const Clip* clip : clips) {
    const auto [entry, is_new] = stored.emplace(clip->media.path, clip->media);
    if (is_new) files.push_back(&entry->second);
  }
  MediaFinder finder(stored, edit_file, maps, use);
  std::vector<std::optional<fs::path>> found(files.size());
  std::vector<std::string> failures(files.size());
  for_each_index(files.size(), [&](size_t i) {
    throw_if_interrupted();
    try {
      found[i] = finder.find(*files[i]);
    } catch (const Error& error) {
      failures[i] = error.what();
    }
  });
  std::erase(failures, "");
  if (failures.size() > 1)
    fail("{}. In all, {} are not found", failures.front(), counted(std::ssize(failures), "file"));
  if (!failures.empty()) throw Error(failures.front());

  std::map<fs::path, fs::path> places;
  std::vector<fs::path> moved, trusted;
  for (size_t i = 0; i < files.size(); ++i) {
    const fs::path& place = places[files[i]->path] = found[i].value_or(files[i]->path);
    if (!found[i]) trusted.push_back(place);
    if (place != files[i]->path) moved.push_back(place);
  }
  for (Clip* clip : clips) {
    MediaInfo& media = clip->media;
    const fs::path& place = places.at(media.path);
    if (const auto next = places.find(media.continued_in); next != places.end()) {
      media.continued_in = next->second;
    } else if (!media.continued_in.empty() && place != media.path) {
      media.continued_in = place.parent_path() / media.continued_in.filename();
    }
    media.path = place;
  }
  carry_over(maps, places);

  std::vector<std::string> notes;
  if (!moved.empty()) {
    notes.push_back(fmt::format("Found {} that had moved, such as {}.", counted(std::ssize(moved), "file"),
                                moved.front().string()));
  }
  if (!trusted.empty()) {
    notes.push_back(fmt::format("Named {} for another machine without finding or checking them here, such as {}.",
                                counted(std::ssize(trusted), "file"), mapped_path(trusted.front(), maps)));
  }
  return notes;
}

}  // namespace sav
