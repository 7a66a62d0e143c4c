#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "sav/annotate.h"
#include "sav/time.h"

namespace sav {

struct Question {
  std::string source;  ///< A video's file name, or a take.
  TimeSpan span;
  int64_t sample = 0;  ///< Shared by a clip and the clip before it.
  bool is_before = false;
  std::string best_exo;   ///< With two views: the wide camera.
  bool ego_first = true;  ///< Whether the first answer means ego: it is "close-up", or the left side.

  // For the page alone; these are not stored.
  std::vector<std::string> videos;  ///< From left to right.
  std::string description;
};

enum class LabellingTask {
  kView,
  kBestView,
  kHighlights,  ///< A page has one question: a whole video, named by its path.
};

/// What a folder of pages asks. It is the key to the answers, and stays with the researcher.
struct Questionnaire {
  static constexpr const char* kFileName = "key.json";

  LabellingTask task = LabellingTask::kView;
  std::vector<std::vector<Question>> pages;

  [[nodiscard]] std::string to_json() const;
  /// Changes with any question.
  [[nodiscard]] std::string id() const;
  static Questionnaire read(const std::filesystem::path& folder);
};

/// The same options and seed give the same questions.
Questionnaire draw_questions(const PagesOptions& options);

}  // namespace sav
