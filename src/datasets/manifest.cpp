#include "datasets/manifest.h"

#include <algorithm>
#include <set>

#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/text.h"
#include "datasets/readers.h"

namespace sav {
namespace {

Manifest read_all_splits(const DatasetSource& source, const ManifestOptions& options) {
  if (!fs::is_directory(source.root))
    fail_in(source.root, "no such folder; name the one that the data set was unpacked in");
  if (source.dataset == Dataset::kHowTo100M) return read_howto100m(source.root, options);
  return source.dataset == Dataset::kEgoExo4D ? read_egoexo4d(source.root, options) : read_charades_ego(source.root);
}

}  // namespace

Manifest read_manifest(const DatasetSource& source, const ManifestOptions& options) {
  const std::string split = to_lower(source.split);
  if (!std::set<std::string>{"", "train", "val", "test"}.contains(split)) {
    fail("`split` {} is unknown; use train, val or test", source.split);
  }
  Manifest manifest = read_all_splits(source, options);
  std::erase_if(manifest.entries, [&](const DatasetEntry& entry) { return !split.empty() && entry.split != split; });
  std::ranges::sort(manifest.entries, {}, &DatasetEntry::id);
  return manifest;
}

Manifest require_manifest(const DatasetSource& source, const ManifestOptions& options) {
  Manifest manifest = read_manifest(source, options);
  if (manifest.entries.empty()) {
    fail_in(source.root, "holds none of the listed videos{}; a dry run of sav-pseudolabel shows what is there",
            source.split.empty() ? "" : " of the split " + source.split);
  }
  if (!manifest.missing.empty()) {
    spdlog::info("Going on without the {} that {} not on disk, such as {}",
                 counted(std::ssize(manifest.missing), "video"), manifest.missing.size() == 1 ? "is" : "are",
                 manifest.missing.front());
  }
  return manifest;
}

Dataset parse_dataset(std::string_view name) {
  std::string letters = to_lower(name);
  std::erase_if(letters, [](char c) { return c == '-' || c == '_'; });
  if (letters == "howto100m" || letters == "ht100m") return Dataset::kHowTo100M;
  if (letters == "egoexo4d") return Dataset::kEgoExo4D;
  if (letters == "charadesego") return Dataset::kCharadesEgo;
  fail("--dataset {} is unknown; use howto100m, egoexo4d or charades-ego", name);
}

bool holds_egoexo4d(const fs::path& root) { return fs::exists(root / "takes.json"); }

}  // namespace sav
