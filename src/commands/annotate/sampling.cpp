#include <algorithm>
#include <array>
#include <ranges>

#include "commands/annotate/questions.h"
#include "commands/common/run_context.h"
#include "core/fail.h"
#include "core/progress.h"
#include "core/stable_id.h"
#include "media/probe/probe.h"
#include "samples/corpus_shoots.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

double random_for(const PagesOptions& options, std::string_view purpose, const std::string& source, Time time = {}) {
  return stable_random(fmt::format("{} {}", purpose, options.run.seed), fmt::format("{} {}", source, time.count()));
}

/// Half are the clips just after a pseudo-labelled switch, as far as there are so many. The others are spread evenly.
std::vector<Question> draw_clips(const PagesOptions& options, const Settings& settings) {
  const Corpus corpus(options.corpus);
  const ShootSet videos = corpus_shoots(corpus, settings.moments);
  const Time length = settings.moments.ahead;
  std::array<std::map<double, Question>, 2> drawn;  // Anywhere, then after a switch; by a random number.
  std::set<std::string> names;
  Progress progress("Drawing clips", std::ssize(videos.keys));
  for (const std::string& key : videos.keys) {
    const std::shared_ptr<const LabelledShoot> video = videos.load(key);
    const std::filesystem::path& path = video->analyzed.shoot.cameras.front().clips.front().media.path;
    if (!names.insert(path.filename()).second) fail_in(path, "has the name of another video of the corpus; rename one");
    for (const Moment& moment : video->moments) {
      if (moment.time < length) continue;
      std::map<double, Question>& kept =
          drawn[video->history({moment.time - 1us, moment.time + 1us}).size() > 1 ? 1 : 0];
      kept[random_for(options, "clip", key, moment.time)] = {
          .source = video->name, .span = {moment.time, moment.time + length}, .videos = {path}};
      if (std::ssize(kept) > options.clips) kept.erase(std::prev(kept.end()));
    }
    progress.advance();
  }
  const int64_t switches =
      std::min<int64_t>(std::ssize(drawn[1]), std::max(options.clips / 2, options.clips - std::ssize(drawn[0])));
  std::vector<Question> clips;
  std::ranges::copy(drawn[1] | std::views::values | std::views::take(switches), std::back_inserter(clips));
  std::ranges::copy(drawn[0] | std::views::values | std::views::take(options.clips - switches),
                    std::back_inserter(clips));
  std::ranges::sort(clips, {},
                    [&](const Question& clip) { return random_for(options, "page", clip.source, clip.span.begin); });

  std::vector<Question> questions;
  for (Question& clip : clips) {
    clip.sample = std::ssize(questions) / 2;
    questions.push_back(clip);
    clip.span = {clip.span.begin - length, clip.span.begin};
    clip.is_before = true;
    questions.push_back(clip);
  }
  return questions;
}

/// A pair of clips at every stride of whole takes, each with the description that is nearest in time.
std::vector<Question> draw_pairs(const PagesOptions& options, const DatasetSource& source, const Settings& settings) {
  if (source.dataset != Dataset::kEgoExo4D)
    fail("two views come from `dataset` egoexo4d; for edited videos, name their corpus");
  Manifest manifest = require_manifest(source, settings.dataset);
  std::ranges::sort(manifest.entries, {},
                    [&](const DatasetEntry& take) { return random_for(options, "take", take.id); });
  const MomentOptions moments = settings.moments;
  std::vector<Question> questions;
  for (const DatasetEntry& take : manifest.entries) {
    if (options.hours > 0 && to_seconds(moments.stride * questions.size()) >= options.hours * 3600) break;
    const Narration descriptions = manifest.descriptions(take);
    if (descriptions.empty()) {
      spdlog::warn("left out the take {}, which has no atomic descriptions", take.id);
      continue;
    }
    const DatasetVideo &head = take.videos[0], &wide = take.videos[1];
    const Time end = std::min({take.activity.end, probe(head.path).duration, probe(wide.path).duration});
    for (Time begin = std::chrono::ceil<std::chrono::seconds>(take.activity.begin); begin + moments.ahead <= end;
         begin += moments.stride) {
      const auto distance = [&](const Utterance& utterance) {
        return std::chrono::abs(utterance.span.begin - begin - moments.ahead / 2);
      };
      const bool ego_first = random_for(options, "side", take.id, begin) < 0.5;
      questions.push_back({.source = take.id,
                           .span = {begin, begin + moments.ahead},
                           .best_exo = wide.camera,
                           .ego_first = ego_first,
                           .videos = {(ego_first ? head : wide).path, (ego_first ? wide : head).path},
                           .description = std::ranges::min_element(descriptions, {}, distance)->text});
    }
  }
  // Overlapping clips in a row would be answered alike from habit.
  std::ranges::sort(questions, {},
                    [&](const Question& pair) { return random_for(options, "page", pair.source, pair.span.begin); });
  return questions;
}

}  // namespace

Questionnaire draw_questions(const PagesOptions& options) {
  const Settings settings = read_settings(options.run);
  const std::vector<Question> questions =
      options.takes ? draw_pairs(options, *options.takes, settings) : draw_clips(options, settings);
  if (questions.empty())
    fail("there is no clip to ask about; the videos are too short, or the takes lack their descriptions");
  Questionnaire questionnaire{options.takes ? LabellingTask::kBestView : LabellingTask::kView};
  for (size_t i = 0; i < questions.size(); ++i) {
    if (i % options.per_page == 0) questionnaire.pages.emplace_back();
    questionnaire.pages.back().push_back(questions[i]);
  }
  // So that a clip does not follow its neighbour.
  for (std::vector<Question>& page : questionnaire.pages) {
    std::ranges::stable_sort(page, {}, [&](const Question& question) {
      return random_for(options, "order", question.source, question.span.begin);
    });
  }
  return questionnaire;
}

}  // namespace sav
