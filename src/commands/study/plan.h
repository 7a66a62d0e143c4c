#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace sav {

/// A study's file, with its paths resolved.
struct StudyPlan {
  std::filesystem::path corpus, test_corpus;
  int64_t folds = 0;                  ///< If set, the corpus is cross-validated, and is test_corpus too.
  std::filesystem::path test_labels;  ///< If empty, the pseudo-labels are the test's targets.
  std::filesystem::path takes, train_views, test_views;  ///< These may be empty.
  std::vector<std::string> only;                         ///< Ids of sections; empty for all.
  int64_t labels = 5000;                                 ///< For the selector.
  std::vector<int64_t> label_counts{1000, 2000, 3000, 4000};
  std::vector<double> frame_spans_s{2, 4, 8, 16, 32}, narration_spans_s{2, 4, 8, 16, 32};

  /// An unknown or ill-typed key, or a file that is not there, is an Error that names it.
  static StudyPlan read(const std::filesystem::path& file);
};

}  // namespace sav
