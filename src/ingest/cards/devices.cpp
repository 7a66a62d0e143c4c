#include "ingest/cards/devices.h"

#include <functional>
#include <map>

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "ingest/cards/chapters.h"
#include "ingest/cards/listings.h"
#include "ingest/sync/adjustments.h"
#include "media/probe/probe.h"
#include "timeline/events.h"

namespace sav {
namespace {

/// A listing, with what its files hold.
struct ProbedDevice {
  Listing listing;
  std::vector<ProbedFile> files;
};

/// A transport stream says what it holds about ten times a second, so a last part that is shorter may not say at all.
bool is_last_bytes_of(const ProbedFile& before, const fs::path& file) {
  if (!before.transport_time || extension_of(file) != extension_of(before.media.path)) return false;
  const double bytes_per_second =
      static_cast<double>(fs::file_size(before.media.path)) / to_seconds(before.media.duration);
  std::error_code absent;
  const uintmax_t size = fs::file_size(file, absent);
  return size > 0 && static_cast<double>(size) < bytes_per_second / 4;
}

ProbedDevice probe_files(const Listing& listing, const std::vector<Listing>& all) {
  ProbedDevice probed{listing};
  for (const fs::path& file : listing.files) {
    try {
      probed.files.push_back(probe_file(file));
    } catch (const Error& error) {
      if (!listing.is_folder && (all.size() == 1 || listing.role || listing.is_given_as_audio)) throw;
      if (!probed.files.empty() && is_last_bytes_of(probed.files.back(), file)) {
        const ProbedFile& before = probed.files.back();
        ProbedFile fragment{.media = {.path = plain_path(file)},
                            .transport_time = *before.transport_time + before.media.duration,
                            .lacks_key_frame = true};
        probed.files.push_back(std::move(fragment));
        continue;
      }
      fail("{}. To go on without it, pass `skip` {}", error.what(), for_shell(shortest_name(file, all)));
    }
  }
  const auto is_sound = [](const ProbedFile& file) { return !file.media.video && !file.lacks_key_frame; };
  if (!listing.role && std::ranges::all_of(probed.files, is_sound)) probed.listing.is_camera = false;
  return probed;
}

std::string note_of_render(const fs::path& file) {
  return fmt::format(
      "Left out {}: it is an edit that this program rendered; give it as `View::kExo` to use it as a camera",
      file.string());
}

/// A wildcard or a folder may catch the render of an earlier run. It is used only if it was given a role, or is all
/// there is.
void leave_out_renders(std::vector<ProbedDevice>& devices, std::vector<std::string>& notes) {
  const auto has_footage = [](const ProbedDevice& device) {
    return device.listing.is_camera && !std::ranges::all_of(device.files, &ProbedFile::is_own_render);
  };
  if (std::ranges::none_of(devices, has_footage)) return;
  for (ProbedDevice& device : devices) {
    if (!has_footage(device) && (device.listing.role || device.listing.is_given_as_audio)) continue;
    std::erase_if(device.files, [&](const ProbedFile& file) {
      if (file.is_own_render) notes.push_back(note_of_render(file.media.path));
      return file.is_own_render;
    });
  }
  std::erase_if(devices, [](const ProbedDevice& device) { return device.files.empty(); });
}

/// The inputs of a recorder's take are one device, also when they are named one by one.
void join_loose_inputs(std::vector<ProbedDevice>& devices) {
  const auto is_loose = [](const ProbedDevice& device) {
    return !device.listing.is_camera && !device.listing.is_folder;
  };
  for (auto first = devices.begin(); first != devices.end(); ++first) {
    for (auto other = first + 1; is_loose(*first) && other != devices.end();) {
      if (is_loose(*other) && first->listing.is_given_as_audio == other->listing.is_given_as_audio &&
          are_simultaneous(first->files.front().media, other->files.front().media)) {
        first->files.push_back(other->files.front());
        other = devices.erase(other);
      } else {
        ++other;
      }
    }
  }
}

/// Why a file cannot be part of its device; empty if it can.
std::string_view fault_of(const ProbedFile& file, bool is_camera) {
  const MediaInfo& media = file.media;
  if (!is_camera) return media.audio ? "" : "has no sound; give another file as `audio`";
  if (file.transport_time && (media.video || file.lacks_key_frame))
    return "";  // It may be the last fragment of a recording.
  if (!media.video) return "has sound but no picture; give it as `audio`";
  return whole_frames(media, media.video->rate) < 2 ? "is a still picture; a camera must be a video" : "";
}

void note_next_chapter(const Recording& recording, const Listing& listing, std::vector<std::string>& notes) {
  const fs::path& last = recording.files.back().media.path;
  const std::optional<GoProName> name = parse_gopro_name(last);
  if (listing.is_folder || !name) return;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(last.parent_path(), unreadable)) {
    const std::optional<GoProName> next = parse_gopro_name(entry.path());
    if (!next || next->recording != name->recording || next->chapter != name->chapter + 1) continue;
    notes.push_back(fmt::format("{} goes on in {}, which was not given; name the folder to use every chapter",
                                last.string(), entry.path().filename().string()));
  }
}

Device make_device(ProbedDevice probed, std::vector<std::string>& notes) {
  const Listing& listing = probed.listing;
  std::erase_if(probed.files, [&](const ProbedFile& file) {
    const std::string_view fault = fault_of(file, listing.is_camera);
    if (fault.empty()) return false;
    if (listing.files.size() == 1) fail_in(listing.files.front(), "{}", fault);
    notes.push_back(fmt::format("Left out {}: it {}", file.media.path.string(), fault.substr(0, fault.find(';'))));
    return true;
  });
  Device device{.source = plain_path(listing.source),
                .is_camera = listing.is_camera,
                .is_given_as_audio = listing.is_given_as_audio,
                .role = listing.role};
  if (!device.source.has_filename()) device.source = device.source.parent_path();
  device.recordings = join_chapters(std::move(probed.files), notes);
  if (device.recordings.empty())
    fail_in(listing.source, "holds no {} that can be used; check it", listing.is_camera ? "video" : "sound");
  if (device.is_given_as_audio && std::ranges::none_of(device.recordings, &Recording::has_sound)) {
    fail_in(listing.source, "has no sound; give another file as `audio`");
  }
  device.name = listing.is_folder ? device.source.filename() : device.recordings.front().first().path.stem();
  for (const Recording& recording : device.recordings) note_next_chapter(recording, listing, notes);
  return device;
}

/// Makes the names unique, by adding the folder and then a number where they clash.
void name_devices(std::vector<Device>& devices) {
  const auto rename_clashes = [&](const std::function<std::string(const Device&)>& longer_name) {
    std::map<std::string, int> uses;
    std::map<std::string, int> cameras;
    for (const Device& device : devices) {
      ++uses[device.name];
      cameras[device.name] += device.is_camera ? 1 : 0;
    }
    for (Device& device : devices) {
      if ((device.is_camera ? cameras : uses)[device.name] > 1) device.name = longer_name(device);
    }
  };
  rename_clashes([](const Device& device) {
    if (!device.is_camera && device.source.has_extension()) return device.source.filename().string();
    return device.source.parent_path().filename().string() + "/" + device.name;
  });
  rename_clashes([&](const Device& device) { return fmt::format("{}#{}", device.name, &device - devices.data() + 1); });
}

std::string describe(const Recording& recording) {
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
  int channels = 0;
  for (int input = 0; input < recording.inputs(); ++input) {
    const MediaInfo& file = recording.input(input).front().media;
    for (int stream = 0; stream < file.sound_streams(); ++stream) channels += file.sound_stream(stream).channels;
  }
  return text + ", " + (channels > 0 ? counted(channels, "sound channel") : "silent");
}

void log_device(const Device& device, int passed_over) {
  const std::string others = passed_over > 0 ? fmt::format("; {} passed over", counted(passed_over, "other file")) : "";
  const bool one = device.recordings.size() == 1;
  spdlog::info("Found {}: {}{}", device.name,
               one ? describe(device.recordings.front()) : counted(std::ssize(device.recordings), "recording"), others);
  for (const Recording& recording : device.recordings) {
    if (!one) spdlog::info("  {}: {}", recording.label, describe(recording));
    for (const Clip& file : recording.files) {
      if (!device.is_camera || !file.media.video->variable_rate) continue;
      spdlog::warn("{} has a variable frame rate. If it slips in your editing program, convert it to a constant {} fps",
                   file.media.path.string(), format_frame_rate(file.media.video->rate));
    }
  }
}

}  // namespace

std::vector<Device> find_devices(const Sources& sources, std::vector<std::string>& notes) {
  const std::vector<Listing> listings = list_devices(sources);
  std::vector<ProbedDevice> probed;
  probed.reserve(listings.size());
  for (const Listing& listing : listings) probed.push_back(probe_files(listing, listings));
  leave_out_renders(probed, notes);
  join_loose_inputs(probed);
  std::ranges::stable_sort(probed, {}, [](const ProbedDevice& device) { return !device.listing.is_camera; });
  if (!probed.empty() && !probed.front().listing.is_camera && !probed.front().listing.is_given_as_audio) {
    fail_in(probed.front().listing.source, "has sound but no picture; name the cameras too, and give it as `audio`");
  }
  if (probed.empty() || !probed.front().listing.is_camera) {
    fail("no camera was given; name the video files or folders, with `View::kEgo` or `View::kExo` if you like");
  }

  std::vector<Device> devices;
  devices.reserve(probed.size());
  for (const ProbedDevice& device : probed) devices.push_back(make_device(device, notes));
  name_devices(devices);
  for (size_t i = 0; i < devices.size(); ++i) {
    Device& device = devices[i];
    for (Recording& recording : device.recordings) {
      recording.label = device.recordings.size() == 1 ? device.name : shortest_name(recording.first().path, listings);
    }
    log_device(device, probed[i].listing.passed_over);
  }
  return devices;
}

}  // namespace sav
