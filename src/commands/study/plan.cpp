#include "commands/study/plan.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/json_file.h"

namespace sav {
namespace {

using nlohmann::json;

class PlanReader {
 public:
  explicit PlanReader(const fs::path& file) : file_(file), unread_(read_json(file)) {
    if (!unread_.is_object()) fail_in(file, "must be a JSON object, like the one in docs/reproduce.md");
  }

  fs::path path(const std::string& key, bool required) {
    const json value = take(key);
    if (value.is_null() && !required) return {};
    if (!value.is_string() || value == json("")) fail_in(file_, "needs a path as \"{}\"; see docs/reproduce.md", key);
    fs::path path = file_.parent_path() / value.get<std::string>();
    if (!fs::exists(path))
      fail_in(file_, "\"{}\" names {}, which is not there; paths start at this file's folder", key, path.string());
    return path;
  }

  template <class T>
  void list(const std::string& key, std::vector<T>& values, std::string_view wanted) {
    const json given = take(key);
    if (given.is_null()) return;
    if (!given.is_array() || !std::ranges::all_of(given, fits<T>))
      fail_in(file_, "\"{}\" must be a list of {}", key, wanted);
    given.get_to(values);
  }

  void count(const std::string& key, int64_t& value) {
    const json given = take(key);
    if (given.is_null()) return;
    if (!fits<int64_t>(given)) fail_in(file_, "\"{}\" must be a whole number above 0", key);
    value = given;
  }

  void refuse_the_rest() const {
    if (!unread_.empty())
      fail_in(file_, "there is no key \"{}\"; a study has {}", unread_.begin().key(), fmt::join(known_, ", "));
  }

 private:
  template <class T>
  static bool fits(const json& value) {
    if (std::is_same_v<T, std::string>) return value.is_string();
    return (std::is_integral_v<T> ? value.is_number_integer() : value.is_number()) && value > 0;
  }

  json take(const std::string& key) {
    known_.push_back(key);
    json value = std::move(unread_[key]);
    unread_.erase(key);
    return value;
  }

  const fs::path& file_;
  json unread_;
  std::vector<std::string> known_;
};

}  // namespace

StudyPlan StudyPlan::read(const fs::path& file) {
  PlanReader reader(file);
  StudyPlan plan;
  plan.corpus = reader.path("corpus", true);
  reader.count("folds", plan.folds);
  plan.test_corpus = reader.path("test_corpus", plan.folds == 0);
  if (plan.folds > 0) {
    if (!plan.test_corpus.empty()) fail_in(file, "has both \"folds\" and \"test_corpus\"; keep one of them");
    plan.test_corpus = plan.corpus;
  }
  plan.test_labels = reader.path("test_labels", false);
  plan.train_views = reader.path("train_views", false);
  plan.test_views = reader.path("test_views", !plan.train_views.empty());
  plan.takes = reader.path("takes", !plan.test_views.empty());
  reader.list("only", plan.only, "names such as \"table1\"");
  reader.count("labels", plan.labels);
  reader.list("label_counts", plan.label_counts, "whole numbers above 0");
  reader.list("frame_spans_s", plan.frame_spans_s, "seconds above 0");
  reader.list("narration_spans_s", plan.narration_spans_s, "seconds above 0");
  reader.refuse_the_rest();
  return plan;
}

}  // namespace sav
