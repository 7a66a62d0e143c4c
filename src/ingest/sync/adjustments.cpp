#include "ingest/sync/adjustments.h"

#include <cctype>

#include <fmt/ranges.h>

#include "core/fail.h"
#include "core/files.h"
#include "ingest/cards/listings.h"

namespace sav {
namespace {

/// What a name stands for.
struct NamedRecording {
  const Device* device = nullptr;  ///< Null for a single file.
  const Recording* recording = nullptr;
  const Clip* file = nullptr;
};

NamedRecording find_named(const std::vector<Device>& devices, std::string_view option, const std::string& name) {
  const auto whole = [](const Device& device) {
    return NamedRecording{&device, &device.recordings.front(), &device.recordings.front().files.front()};
  };
  if (const auto exact = std::ranges::find(devices, name, &Device::name); exact != devices.end()) return whole(*exact);
  std::vector<NamedRecording> found;
  std::vector<std::string> names, paths;
  for (const Device& device : devices) {
    names.push_back(device.name);
    if (fs::is_directory(device.source) && names_file(name, device.source)) return whole(device);
    for (const Recording& recording : device.recordings) {
      for (int input = 0; input < recording.inputs(); ++input) {
        for (const Clip& file : recording.input(input)) {
          if (!names_file(name, file.media.path)) continue;
          found.push_back({nullptr, &recording, &file});
          paths.push_back(file.media.path.string());
        }
      }
    }
  }
  if (found.empty())
    fail("{} names {}, which is not in the shoot; use {} or a file's name", option, name, fmt::join(names, ", "));
  if (found.size() > 1)
    fail("{} names {}, which could be {}; give more of the path", option, name, fmt::join(paths, " or "));
  return found.front();
}

}  // namespace

Adjustments resolve_adjustments(const std::vector<Device>& devices, const Sources& sources) {
  Adjustments adjustments;
  for (const auto& [name, time] : sources.offsets) {
    const NamedRecording named = find_named(devices, "`offsets`", name);
    if (!adjustments.starts.emplace(named.recording, time - named.file->offset).second) {
      fail("`offsets` places the recording {} twice; keep one", named.recording->label);
    }
  }
  for (const auto& [name, time] : sources.nudges) {
    const NamedRecording named = find_named(devices, "`nudges`", name);
    if (named.device == nullptr) {
      adjustments.nudges[named.recording] += time;
      continue;
    }
    for (const Recording& recording : named.device->recordings) adjustments.nudges[&recording] += time;
  }
  return adjustments;
}

std::string for_shell(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("._-/").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + "'";
}

std::string offset_option(const Recording& recording, const std::string& value) {
  return fmt::format("`offsets` {}={}", for_shell(recording.label), value);
}

std::string skip_option(const Recording& recording) {
  std::string text;
  for (const Clip& file : recording.files) {
    const fs::path name = fs::path(recording.label).parent_path() / file.media.path.filename();
    text += (text.empty() ? "`skip` " : " `skip` ") + for_shell(name.string());
  }
  return text;
}

}  // namespace sav
