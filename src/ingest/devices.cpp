#include "ingest/devices.h"

#include <climits>
#include <functional>
#include <map>
#include <set>

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "ingest/cards.h"
#include "ingest/chapters.h"
#include "media/probe.h"
#include "timeline/events.h"

namespace sav {
namespace {

/// Photographs and deleted takes use up a GoPro's numbers too.
constexpr int kMaxNumberGap = 10;

/// A device's files, before they are opened.
struct Listing {
  fs::path source;
  std::optional<View> view;
  std::vector<fs::path> files;
  bool is_folder = false;
  int passed_over = 0;
};

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  return fs::equivalent(a, b, absent);
}

Listing list_source(const fs::path& source, bool for_sound) {
  std::error_code absent;
  if (!fs::is_directory(source, absent)) {
    require_file(source);
    return {.source = source, .files = {source}};
  }
  const Card card = read_card(source);
  const std::vector<fs::path>& files = for_sound && !card.sounds.empty() ? card.sounds : card.videos;
  if (files.empty() && !card.sounds.empty()) fail_in(source, "holds sound but no video; give it as --audio");
  if (files.empty())
    fail_in(source, "holds no {}, apart from any proxies; check the path", for_sound ? "sound" : "video");
  const auto all = static_cast<int>(card.videos.size() + card.sounds.size()) + card.others;
  return {source, std::nullopt, files, true, all - static_cast<int>(files.size())};
}

/// Whether a loose GoPro file comes from the same camera as those listed. Two files that were each given a role are
/// two cameras, unless they are chapters of one recording.
bool same_gopro(const Listing& listed, const Listing& loose) {
  const std::optional<GoProName> name = parse_gopro_name(loose.source);
  if (!name || listed.is_folder || loose.is_folder) return false;
  return std::ranges::any_of(listed.files, [&](const fs::path& file) {
    const std::optional<GoProName> other = parse_gopro_name(file);
    if (!other || plain_path(file).parent_path() != plain_path(loose.source).parent_path()) return false;
    if (other->recording == name->recording) return other->chapter != name->chapter;
    return !loose.view && std::abs(other->recording - name->recording) <= kMaxNumberGap;
  });
}

bool holds(const Listing& listing, const fs::path& file) {
  return std::ranges::any_of(listing.files, [&](const fs::path& own) { return same_file(own, file); });
}

std::vector<Listing> list_cameras(const std::vector<CameraSource>& sources) {
  std::vector<Listing> cameras;
  for (const CameraSource& source : sources) {
    if (!source.view && is_sidecar(source.path) && fs::is_regular_file(source.path)) {
      spdlog::info("Passed over {}, which is a sidecar or a proxy", source.path.string());
      continue;
    }
    Listing listing = list_source(source.path, false);
    listing.view = source.view;
    auto known = std::ranges::find_if(cameras, [&](const Listing& camera) {
      return same_file(camera.source, source.path) || holds(camera, source.path);
    });
    if (known == cameras.end()) {
      // The nearest in number, in case two cameras share the folder.
      const auto gap = [&](const Listing& camera) {
        if (!same_gopro(camera, listing)) return INT_MAX;
        int least = INT_MAX;
        for (const fs::path& file : camera.files) {
          least =
              std::min(least, std::abs(parse_gopro_name(file)->recording - parse_gopro_name(source.path)->recording));
        }
        return least;
      };
      known = std::ranges::min_element(cameras, {}, gap);
      if (known == cameras.end() || gap(*known) == INT_MAX) {
        cameras.push_back(std::move(listing));
        continue;
      }
      known->files.push_back(source.path);
    }
    if (!source.view) continue;
    if (known->view.value_or(*source.view) != *source.view) fail_in(source.path, "is both --ego and --exo; choose one");
    known->view = source.view;
  }
  return cameras;
}

void leave_out(const std::vector<std::string>& names, const std::vector<Listing*>& listings) {
  for (const std::string& name : names) {
    std::vector<std::string> named;
    for (Listing* listing : listings) {
      std::erase_if(listing->files, [&](const fs::path& file) {
        if (names_file(name, file)) named.push_back(file.string());
        return names_file(name, file);
      });
    }
    if (named.empty()) fail("--skip {} names none of the footage; give a file's name or path", name);
    spdlog::info("Left out {}", fmt::join(std::set(named.begin(), named.end()), ", "));
  }
}

/// Why a file cannot be part of its device; empty if it can.
std::string_view fault_of(const MediaInfo& media, bool is_camera) {
  if (!is_camera) return media.audio ? "" : "has no sound; give another file as --audio";
  if (!media.video) return "has sound but no picture; give it as --audio";
  return whole_frames(media, media.video->rate) < 2 ? "is a still picture; a camera must be a video" : "";
}

MediaInfo probe_listed(const fs::path& file, const Listing& listing) {
  try {
    return probe(file);
  } catch (const Error& error) {
    if (!listing.is_folder) throw;
    fail("{}. To go on without it, pass --skip {}", error.what(), file.filename().string());
  }
}

void warn_of_next_chapter(const DeviceRecording& recording, const Listing& listing) {
  const fs::path& last = recording.files.back().media.path;
  const std::optional<GoProName> name = parse_gopro_name(last);
  if (listing.is_folder || !name) return;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(last.parent_path(), unreadable)) {
    const std::optional<GoProName> next = parse_gopro_name(entry.path());
    if (!next || next->recording != name->recording || next->chapter != name->chapter + 1) continue;
    spdlog::warn("{} goes on in {}, which was not given; name the folder to use every chapter", last.string(),
                 entry.path().filename().string());
  }
}

Device open_device(const Listing& listing, bool is_camera) {
  std::vector<MediaInfo> files;
  for (const fs::path& file : listing.files) {
    MediaInfo media = probe_listed(file, listing);
    const std::string_view fault = fault_of(media, is_camera);
    if (fault.empty()) {
      files.push_back(std::move(media));
    } else if (listing.files.size() == 1) {
      fail_in(file, "{}", fault);
    } else {
      spdlog::warn("{} is left out: it {}", file.string(), fault.substr(0, fault.find(';')));
    }
  }
  if (files.empty()) fail_in(listing.source, "holds no {} that can be used; check it", is_camera ? "video" : "sound");
  Device device{.source = plain_path(listing.source), .is_camera = is_camera, .view = listing.view};
  if (!device.source.has_filename()) device.source = device.source.parent_path();
  device.recordings = join_chapters(std::move(files));
  device.name = listing.is_folder ? device.source.filename() : device.recordings.front().first().path.stem();
  for (const DeviceRecording& recording : device.recordings) warn_of_next_chapter(recording, listing);
  return device;
}

/// The shortest of name, folder/name and a number that tells each camera from the rest.
void name_devices(std::vector<Device>& devices) {
  const auto rename_clashes = [&](const std::function<std::string(const Device&)>& longer_name) {
    std::map<std::string, int> uses;
    for (const Device& device : devices) uses[device.name] += device.is_camera ? 1 : 0;
    for (Device& device : devices) {
      if (uses[device.name] > (device.is_camera ? 1 : 0)) device.name = longer_name(device);
    }
  };
  rename_clashes([](const Device& device) {
    if (!device.is_camera) return device.source.filename().string();
    return device.source.parent_path().filename().string() + "/" + device.name;
  });
  rename_clashes([&](const Device& device) { return fmt::format("{}#{}", device.name, &device - devices.data() + 1); });
}

/// A device's only recording goes by the device's name, and others by as much of their path as tells them apart.
void label_recordings(std::vector<Device>& devices) {
  std::vector<fs::path> files;
  for (const Device& device : devices) {
    for (const DeviceRecording& recording : device.recordings) {
      for (const Clip& file : recording.files) files.push_back(file.media.path);
    }
  }
  for (Device& device : devices) {
    for (DeviceRecording& recording : device.recordings) {
      fs::path label = recording.first().path.filename(), above = recording.first().path.parent_path();
      const auto is_named = [&](const fs::path& file) { return file.string().ends_with("/" + label.string()); };
      for (; above.has_filename() && std::ranges::count_if(files, is_named) > 1; above = above.parent_path()) {
        label = above.filename() / label;
      }
      recording.label = device.recordings.size() == 1 ? device.name : label.string();
    }
  }
}

std::string describe(const DeviceRecording& recording) {
  const MediaInfo& media = recording.first();
  std::string text = format_time(recording.length());
  if (recording.files.size() > 1) {
    text += fmt::format(" in {} files, {} to {}", recording.files.size(), media.path.filename().string(),
                        recording.files.back().media.path.filename().string());
  }
  if (const std::optional<VideoInfo>& video = media.video) {
    text += fmt::format(", {}x{}{} at {} fps", video->width, video->height, video->hdr ? " HDR" : "",
                        format_frame_rate(video->rate));
  } else {
    text += fmt::format(", {:g} kHz", media.audio->sample_rate / 1000.0);
  }
  return text + ", " + (media.audio ? counted(media.audio->channels, "sound channel") : "silent");
}

void log_device(const Device& device, int passed_over) {
  const std::string others = passed_over > 0 ? fmt::format("; {} passed over", counted(passed_over, "other file")) : "";
  const bool one = device.recordings.size() == 1;
  spdlog::info("Found {}: {}{}", device.name,
               one ? describe(device.recordings.front()) : counted(std::ssize(device.recordings), "recording"), others);
  for (const DeviceRecording& recording : device.recordings) {
    if (!one) spdlog::info("  {}: {}", recording.label, describe(recording));
    for (const Clip& file : recording.files) {
      if (!device.is_camera || !file.media.video->variable_rate) continue;
      spdlog::warn("{} has a variable frame rate. If it slips in your editing program, convert it to a constant {} fps",
                   file.media.path.string(), format_frame_rate(file.media.video->rate));
    }
  }
}

}  // namespace

bool names_file(std::string_view name, const fs::path& file) {
  const std::string path = to_lower(plain_path(file).string()), end = "/" + to_lower(name);
  return path.ends_with(end) || path.ends_with(end + extension_of(file)) || same_file(name, file);
}

std::vector<Device> find_devices(const Sources& sources) {
  std::vector<Listing> cameras = list_cameras(sources.cameras);
  Listing sound = sources.audio.empty() ? Listing{} : list_source(sources.audio, true);
  std::vector<Listing*> listings{&sound};
  for (Listing& camera : cameras) listings.push_back(&camera);
  leave_out(sources.skip, listings);
  std::erase_if(cameras, [](const Listing& camera) { return camera.files.empty(); });
  if (cameras.empty()) fail("no camera was given; name the video files or folders, with --ego or --exo if you like");

  std::vector<Device> devices;
  devices.reserve(cameras.size() + 1);
  for (const Listing& camera : cameras) {
    Device& device = devices.emplace_back(open_device(camera, true));
    if (sound.files.empty() || !(same_file(sound.source, camera.source) || holds(camera, sound.source))) continue;
    if (std::ranges::none_of(device.recordings, &DeviceRecording::has_sound)) {
      fail_in(sound.source, "has no sound; give another file as --audio");
    }
    device.is_soundtrack = true;
    sound.files.clear();
  }
  if (!sound.files.empty()) devices.emplace_back(open_device(sound, false)).is_soundtrack = true;
  name_devices(devices);
  label_recordings(devices);
  for (size_t i = 0; i < devices.size(); ++i)
    log_device(devices[i], (i < cameras.size() ? cameras[i] : sound).passed_over);
  return devices;
}

}  // namespace sav
