#pragma once

#include <optional>
#include <string>
#include <vector>

#include <ATen/core/Tensor.h>

#include "sav/time.h"

namespace sav {

/// The features of a narration: for each sentence its mean token state, or with `text.per_token` all of its states.
struct NarrationFeatures {
  std::vector<TimeSpan> spans;      ///< Of the sentences, in order and without overlap. Empty without narration.
  std::vector<int64_t> first_rows;  ///< Sentence i has the rows from first_rows[i] to first_rows[i + 1].
  at::Tensor states;                ///< [rows, width], half. Undefined without narration.
  std::vector<std::string> texts;   ///< Of the sentences, for reports and for baselines with another encoder.

  [[nodiscard]] at::Tensor rows_of(size_t sentence) const {
    return states.slice(0, first_rows[sentence], first_rows[sentence + 1]);
  }
  /// How many sentences are over by `time`.
  [[nodiscard]] size_t ended_by(Time time) const;
  /// The last sentence that ends within `span`.
  [[nodiscard]] std::optional<size_t> last_ended(TimeSpan span) const;
  /// The earliest among equals.
  [[nodiscard]] std::optional<size_t> overlapping_most(TimeSpan span) const;
  /// [sentences, width], fp32.
  [[nodiscard]] at::Tensor sentence_means() const;
};

}  // namespace sav
