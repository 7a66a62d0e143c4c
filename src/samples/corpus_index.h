#pragma once

#include <vector>

#include "director/style.h"
#include "samples/labelled_shoot.h"

namespace sav {

/// What training needs to know of every video before it starts. It is kept in the corpus, so that only new and changed
/// videos are opened.
class CorpusIndex {
 public:
  /// `corpus` must outlive this. Of several ranks, only one may write.
  CorpusIndex(const Corpus& corpus, const MomentOptions& options, bool may_write);

  /// As corpus_shoots() gives them, with their summaries at hand. Valid as long as this is.
  [[nodiscard]] ShootSet shoots() const;
  /// How often the corpus's editors cut, and how much of the time they show close-ups. Cards count for neither.
  [[nodiscard]] Style style() const;

 private:
  struct Row {
    uint64_t stamp = 0;  ///< Of the video's key, and of the size and time of its record.
    ShootSummary summary;
    int64_t cuts = 0;
    Time total{}, ego{};
  };

  [[nodiscard]] Row read_row(const std::string& key, uint64_t stamp) const;

  const Corpus& corpus_;
  ShootSet shoots_;
  std::vector<Row> rows_;  ///< In the order of the corpus's keys.
};

}  // namespace sav
