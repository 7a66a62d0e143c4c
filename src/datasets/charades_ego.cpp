#include <set>

#include "core/fail.h"
#include "core/files.h"
#include "core/stable_id.h"
#include "core/table.h"
#include "core/text.h"
#include "datasets/file_tree.h"
#include "datasets/readers.h"

namespace sav {
namespace {

constexpr std::string_view kFirstPerson = "EGO";
constexpr size_t kPairIdLength = 5;
/// The share of the official training pairs that is held out. The paper has 615 videos beside 5,551.
constexpr double kValidationShare = 0.1;

/// A third-person id can end in EGO by chance, but has no letters before its five.
std::string pair_of(const std::string& id) {
  return id.size() > kPairIdLength && id.ends_with(kFirstPerson) ? id.substr(0, id.size() - kFirstPerson.size()) : id;
}

}  // namespace

Manifest read_charades_ego(const fs::path& root) {
  const FileTree tree(root);
  std::set<std::string> ids, test_pairs;
  // The _only1st and _only3rd files repeat the rows of the others.
  for (const auto& [file, path] : tree.tables()) {
    const std::string name = to_lower(file);
    const bool is_test = name.find("test") != std::string::npos;
    if (!name.starts_with("charadesego") || !name.ends_with(".csv")) continue;
    const Table table(path, {{{"id"}}});
    for (size_t row = 0; row < table.size(); ++row) {
      const std::string id(table.text(row, "id"));
      if (id.empty()) continue;
      ids.insert(id);
      if (is_test) test_pairs.insert(pair_of(id));
    }
  }
  if (ids.empty()) fail_in(root, "holds no CharadesEgo_v1_train.csv; unpack CharadesEgo.zip there");

  Manifest manifest;
  for (const std::string& id : ids) {
    const std::string path = tree.video(id), pair = pair_of(id);
    if (path.empty()) {
      manifest.missing.push_back(id);
      continue;
    }
    const char* const split = test_pairs.contains(pair)                         ? "test"
                              : stable_random("split", pair) < kValidationShare ? "val"
                                                                                : "train";
    manifest.entries.push_back({id, split, pair, {{path, pair == id ? View::kExo : View::kEgo}}});
  }
  manifest.found = std::ssize(manifest.entries);
  return manifest;
}

}  // namespace sav
