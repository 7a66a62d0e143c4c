#include "samples/corpus_index.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "core/files.h"
#include "core/hash.h"
#include "core/progress.h"
#include "core/stable_id.h"
#include "core/text.h"
#include "core/workers.h"
#include "samples/corpus_layout.h"
#include "samples/corpus_shoots.h"

namespace sav {
namespace {

/// Raise it when a row's layout or meaning changes. Older indexes are then passed over.
constexpr int kIndexVersion = 1;

uint64_t stamp_of(const std::string& key, const fs::path& record) {
  std::error_code absent;  // Reading the record names the cause.
  const auto changed = fs::last_write_time(record, absent).time_since_epoch().count();
  return StableId().add(fmt::format("{} {} {}", key, fs::file_size(record, absent), changed)).value();
}

}  // namespace

CorpusIndex::CorpusIndex(const Corpus& corpus, const MomentOptions& options, bool may_write)
    : corpus_(corpus), shoots_(corpus_shoots(corpus, options)), rows_(corpus.keys().size()) {
  static_assert(std::has_unique_object_representations_v<Row>, "rows are stored as their bytes");
  const char* const labels = options.labels == LabelLevel::kShot ? "shot" : "clip";
  const std::string name =
      hash_bytes(nlohmann::json{kIndexVersion, labels, to_seconds(options.stride), to_seconds(options.ahead)}.dump());
  const CacheFolder folder(corpus.root() / "index"), records = record_folder(corpus.root());
  std::unordered_map<uint64_t, Row> known;
  if (const std::optional<ArrayFile> stored = folder.load(name)) {
    for (const Row& row : values_of<Row>(stored->arrays.at("rows"))) known[row.stamp] = row;
  }

  std::atomic<bool> changed = false;
  Progress progress("Indexing " + counted(std::ssize(rows_), "video"), std::ssize(rows_));
  for_each_index(rows_.size(), [&](size_t i) {
    const std::string& key = corpus.keys()[i];
    const uint64_t stamp = stamp_of(key, records.path_of(key));
    const auto found = known.find(stamp);
    if (found == known.end()) changed = true;
    rows_[i] = found == known.end() ? read_row(key, stamp) : found->second;
    progress.advance();
  });
  if (!changed || !may_write) return;
  try {
    folder.save(name, {{{"rows", array_of(rows_)}}});
  } catch (const std::runtime_error& error) {
    spdlog::debug(error.what());  // A corpus that is read-only, or on a full disk, is indexed each time.
  }
}

CorpusIndex::Row CorpusIndex::read_row(const std::string& key, uint64_t stamp) const {
  Row row{stamp, ShootSummary::of(*shoots_.load(key))};
  bool after_shot = false;
  for (const LabelledSpan& shot : corpus_.load(key).shots) {
    if (shot.card) continue;
    row.cuts += std::exchange(after_shot, true) ? 1 : 0;
    row.total += shot.span.length();
    if (shot.view() == View::kEgo) row.ego += shot.span.length();
  }
  return row;
}

ShootSet CorpusIndex::shoots() const {
  ShootSet indexed = shoots_;
  indexed.look_up = [this](const std::string& key) {
    return rows_[std::ranges::lower_bound(corpus_.keys(), key) - corpus_.keys().begin()].summary;
  };
  return indexed;
}

Style CorpusIndex::style() const {
  Row sum;
  for (const Row& row : rows_) {
    sum.cuts += row.cuts;
    sum.total += row.total;
    sum.ego += row.ego;
  }
  if (sum.total == Time{}) return {};
  return {sum.cuts * 60 / to_seconds(sum.total), to_seconds(sum.ego) / to_seconds(sum.total)};
}

}  // namespace sav
