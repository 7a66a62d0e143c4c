#pragma once

#include <string>

#include "core/cache.h"
#include "nn/compute.h"
#include "sav/time.h"

namespace sav {

struct FrameOptions {
  std::string encoder;  ///< A hub name or a folder.
  int patches = 0;      ///< The most that a picture is divided into.
  int per_second = 0;
  bool nvdec = false;  ///< Lets a GPU decode too, where that is faster.
  bool skim = false;   ///< Lets most samples of a large picture be interpolated; see analysis/skimmer.h.

  [[nodiscard]] FrameRate rate() const { return {per_second, 1}; }
};

struct TextOptions {
  std::string encoder;      ///< A hub name or a folder.
  int max_tokens = 0;       ///< A longer sentence is cut short.
  bool sentences = true;    ///< Regroups the narration into sentences.
  bool plain_words = true;  ///< Lower case, and without punctuation.
  bool per_token = false;   ///< Keeps every token's state, and not each sentence's mean.
};

/// How features are made, where that runs, and where they are kept.
struct AnalysisContext {
  FrameOptions frames;
  TextOptions text;
  Compute compute;
  Cache cache;
};

}  // namespace sav
