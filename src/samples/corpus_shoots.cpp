#include "samples/corpus_shoots.h"

#include <algorithm>
#include <map>
#include <regex>

#include "core/fail.h"
#include "core/table.h"

namespace sav {
namespace {

/// Of one video. Either is empty.
struct Truth {
  std::vector<LabelledSpan> spans;
  std::vector<Moment> samples;
};

using LabelsByFile = std::map<std::string, Truth>;

/// A row whose view is neither ego nor exo, such as "unclear" or "title", labels nothing. With a column
/// previous_view, each row is one sample.
LabelsByFile read_truth(const std::filesystem::path& path) {
  const Table table(
      path, {{{"file", "video"}}, {{"start_s", "start"}}, {{"end_s", "end"}}, {{"view"}}, {{"previous_view"}, false}});
  LabelsByFile labels;
  std::map<std::string, int> other_views;
  for (size_t row = 0; row < table.size(); ++row) {
    const TimeSpan span{table.time(row, "start_s"), table.time(row, "end_s")};
    if (span.empty()) fail_in(path, "line {} does not end after it starts; correct its times", table.line(row));
    if (const std::optional<View> view = parse_view(table.text(row, "view"))) {
      Truth& truth = labels[std::filesystem::path(table.text(row, "file")).filename()];
      if (table.has("previous_view")) {
        truth.samples.push_back({span.begin, *view, table.view(row, "previous_view")});
      } else {
        truth.spans.push_back({span, static_cast<float>(*view)});
      }
    } else {
      ++other_views[std::string(table.text(row, "view"))];
    }
  }
  for (const auto& [view, rows] : other_views) spdlog::info("Leaving out the {} rows whose view is '{}'", rows, view);
  for (auto& [file, truth] : labels) {
    std::ranges::stable_sort(truth.samples, {}, &Moment::time);
    std::vector<LabelledSpan>& spans = truth.spans;
    std::ranges::sort(spans, {}, [](const LabelledSpan& label) { return label.span.begin; });
    const auto clash = std::ranges::adjacent_find(
        spans, [](const LabelledSpan& first, const LabelledSpan& next) { return next.span.begin < first.span.end; });
    if (clash != spans.end()) {
      fail_in(path, "two rows of {} overlap before {}; correct their times", file, format_time(clash->span.end));
    }
  }
  return labels;
}

/// Each clip with its shot's label. A shot may hold a card, as when it fades to black.
std::vector<LabelledSpan> labelled_by_shot(const CorpusVideo& video) {
  std::vector<LabelledSpan> clips = video.clips;
  auto shot = video.shots.begin();
  for (LabelledSpan& clip : clips) {
    while (shot->span.end < clip.span.end) ++shot;
    clip = {clip.span, shot->p_ego, clip.card || shot->card};
  }
  return clips;
}

/// By key. A video whose name does not match is a source of its own.
std::map<std::string, std::string> sources_of(const Corpus& corpus, const std::string& pattern) {
  std::regex expression;
  try {
    expression.assign(pattern);
  } catch (const std::regex_error& error) {
    fail("the setting teach.source is no regular expression ({}); write one such as s[0-9]+", error.what());
  }
  std::map<std::string, std::string> sources;
  bool any = false;
  for (const std::string& key : corpus.keys()) {
    const std::string name = corpus.load(key).source.filename();
    std::smatch found;
    sources[key] = std::regex_search(name, found, expression) ? found.str() : key;
    any = any || !found.empty();
  }
  if (!any) fail_in(corpus.root(), "has no video whose file name holds {}; correct the setting teach.source", pattern);
  return sources;
}

}  // namespace

ShootSet corpus_shoots(const Corpus& corpus, const MomentOptions& options, const std::filesystem::path& truth) {
  const auto true_labels = std::make_shared<const LabelsByFile>(truth.empty() ? LabelsByFile{} : read_truth(truth));
  ShootSet shoots{corpus.keys(), [&corpus, true_labels, options](const auto& key) {
                    const CorpusVideo video = corpus.load(key);
                    const std::vector<LabelledSpan> shown =
                        options.labels == LabelLevel::kClip ? video.clips : labelled_by_shot(video);
                    const Truth* const known =
                        true_labels->empty() ? nullptr : &true_labels->at(video.source.filename());
                    LabelledShoot labelled =
                        label_edited_video(video, corpus.info().rate, shown, known ? known->spans : shown, options);
                    if (known && !known->samples.empty()) labelled.moments = known->samples;
                    return std::make_shared<const LabelledShoot>(std::move(labelled));
                  }};
  if (!options.source_pattern.empty()) {
    const auto sources =
        std::make_shared<const std::map<std::string, std::string>>(sources_of(corpus, options.source_pattern));
    shoots.source = [sources](const std::string& key) { return sources->at(key); };
  }
  if (truth.empty()) return shoots;

  std::map<std::string, std::filesystem::path> matched;
  std::erase_if(shoots.keys, [&](const std::string& key) {
    const std::filesystem::path source = corpus.load(key).source;
    if (!true_labels->contains(source.filename())) return true;
    if (const auto [other, is_new] = matched.emplace(source.filename(), source); !is_new) {
      fail_in(truth, "cannot tell {} from {}; rename one", source.string(), other->second.string());
    }
    return false;
  });
  if (matched.empty()) fail_in(truth, "labels no video of {}; check its file column", corpus.root().string());
  if (matched.size() < true_labels->size()) {
    spdlog::warn("{} of the videos in {} are not in the corpus", true_labels->size() - matched.size(), truth.string());
  }
  return shoots;
}

}  // namespace sav
