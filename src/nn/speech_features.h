#pragma once

#include <vector>

#include <ATen/core/Tensor.h>

#include "sav/time.h"

namespace sav {

/// The features of a narration: for each sentence its mean token state, or with `text.per_token` all of its states.
struct SpeechFeatures {
  std::vector<TimeSpan> spans;      ///< Of the sentences, in order and without overlap. Empty without narration.
  std::vector<int64_t> first_rows;  ///< Sentence i has the rows from first_rows[i] to first_rows[i + 1].
  at::Tensor states;                ///< [rows, width], half. Undefined without narration.

  [[nodiscard]] at::Tensor rows_of(size_t sentence) const {
    return states.slice(0, first_rows[sentence], first_rows[sentence + 1]);
  }
  /// [sentences, width], fp32.
  [[nodiscard]] at::Tensor sentence_means() const;
};

}  // namespace sav
