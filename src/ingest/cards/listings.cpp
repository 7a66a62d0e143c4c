#include "ingest/cards/listings.h"

#include <climits>
#include <set>

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/file_kinds.h"
#include "core/unicode.h"
#include "ingest/cards/card_files.h"
#include "ingest/cards/chapters.h"
#include "timeline/importers/fcpxml_bundle.h"

namespace sav {
namespace {

/// Photographs and deleted takes use up a GoPro's numbers too.
constexpr int kMaxNumberGap = 10;

bool same_file(const fs::path& a, const fs::path& b) {
  std::error_code absent;
  return fs::equivalent(a, b, absent);
}

Listing list_source(const fs::path& source, bool for_sound) {
  std::error_code absent;
  if (!fs::is_directory(source, absent)) {
    require_file(source);
    return {.source = source, .files = {source}, .is_camera = !for_sound};
  }
  const Card card = read_card(source);
  const bool takes_sounds = !card.sounds.empty() && (for_sound || card.videos.empty());
  const std::vector<fs::path>& files = takes_sounds ? card.sounds : card.videos;
  if (files.empty())
    fail_in(source, "holds no {}, apart from any proxies; check the path", for_sound ? "sound" : "video");
  const auto all = static_cast<int>(card.videos.size() + card.sounds.size()) + card.others;
  return {source, files, true, all - static_cast<int>(files.size()), std::nullopt, !for_sound && !takes_sounds};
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
    return !loose.role && std::abs(other->recording - name->recording) <= kMaxNumberGap;
  });
}

bool holds(const Listing& listing, const fs::path& file) {
  return std::ranges::any_of(listing.files, [&](const fs::path& own) { return same_file(own, file); });
}

/// Whether it is no footage, though a wildcard may catch it among the footage.
bool is_passed_over(const fs::path& path) {
  return fs::is_regular_file(path) ? is_sidecar(path) : path.filename() == kProxyFolder || is_fcpxml_bundle(path);
}

std::vector<Listing> list_cameras(const std::vector<CameraSource>& sources) {
  std::vector<Listing> cameras;
  for (const CameraSource& source : sources) {
    if (!source.view && sources.size() > 1 && is_passed_over(source.path)) {
      spdlog::info("Passed over {}, which is a sidecar or a proxy", source.path.string());
      continue;
    }
    Listing listing = list_source(source.path, /*for_sound=*/false);
    listing.role = source.view;
    if (source.view && !listing.is_camera) fail_in(source.path, "holds sound but no video; give it as `audio`");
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
    if (known->role.value_or(*source.view) != *source.view)
      fail_in(source.path, "is both `View::kEgo` and `View::kExo`; choose one");
    known->role = source.view;
  }
  return cameras;
}

void add_sound(const fs::path& source, std::vector<Listing>& listings) {
  auto known = std::ranges::find_if(
      listings, [&](const Listing& listing) { return same_file(listing.source, source) || holds(listing, source); });
  if (known == listings.end()) known = listings.insert(known, list_source(source, /*for_sound=*/true));
  known->is_given_as_audio = true;
}

void leave_out(const std::string& name, std::vector<Listing>& listings) {
  const auto is_named_folder = [&](const Listing& listing) {
    return listing.is_folder && names_file(name, listing.source);
  };
  if (std::ranges::count_if(listings, is_named_folder) == 1) {
    std::erase_if(listings, is_named_folder);
    spdlog::info("Left out {}", name);
    return;
  }
  std::vector<fs::path> named;
  for (const Listing& listing : listings) {
    std::ranges::copy_if(listing.files, std::back_inserter(named),
                         [&](const fs::path& file) { return names_file(name, file); });
  }
  if (named.empty()) fail("`skip` {} names none of the footage; give a file's name or path", name);
  if (named.size() > 1) {
    fail("`skip` {} could mean {} or {}; give that much of the path", name, shortest_name(named[0], listings),
         shortest_name(named[1], listings));
  }
  for (Listing& listing : listings) std::erase(listing.files, named.front());
  spdlog::info("Left out {}", named.front().string());
}

}  // namespace

bool names_file(std::string_view name, const fs::path& file) {
  const std::string path = fold_case(plain_path(file).string()), end = "/" + fold_case(name);
  return path.ends_with(end) || path.ends_with(end + extension_of(file)) || same_file(name, file);
}

std::string shortest_name(const fs::path& file, const std::vector<Listing>& listings) {
  const std::string own_name = fold_case(file.filename().string());
  std::vector<std::string> namesakes;
  for (const Listing& listing : listings) {
    for (const fs::path& other : listing.files) {
      if (fold_case(other.filename().string()) == own_name) namesakes.push_back(fold_case(plain_path(other).string()));
    }
  }
  fs::path name = file.filename();
  const auto is_named = [&](const std::string& path) { return path.ends_with("/" + fold_case(name.string())); };
  for (fs::path above = plain_path(file).parent_path();
       above.has_filename() && std::ranges::count_if(namesakes, is_named) > 1; above = above.parent_path()) {
    name = above.filename() / name;
  }
  return name;
}

std::vector<Listing> list_devices(const Sources& sources) {
  std::vector<Listing> listings = list_cameras(sources.cameras);
  for (const fs::path& source : sound_sources(sources)) add_sound(source, listings);
  for (const std::string& name : std::set(sources.skip.begin(), sources.skip.end())) leave_out(name, listings);
  std::erase_if(listings, [](const Listing& listing) { return listing.files.empty(); });
  return listings;
}

}  // namespace sav
