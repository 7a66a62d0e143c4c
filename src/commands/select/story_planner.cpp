#include "commands/select/story_planner.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "core/fail.h"
#include "cues/subject_cues.h"
#include "director/coverage.h"
#include "export/outputs.h"
#include "story/chapters.h"
#include "story/transcript.h"
#include "timeline/frame_grid.h"
#include "timeline/shot_clock.h"

namespace sav {
namespace {

constexpr const char* kNoHighlight = "not a highlight";

}  // namespace

bool follows_story(const SelectOptions& options) {
  return options.keep || options.story.tighten || options.story.fast_forward;
}

std::vector<RatedSentence> rate_sentences(const std::vector<SpokenLine>& transcript,
                                          const std::vector<SentenceCues>& cues) {
  std::vector<RatedSentence> sentences;
  for (const SpokenLine& line : transcript) {
    RatedSentence sentence{{line.span, line.text, words_of(line)}};
    if (sentence.said.words.empty()) continue;
    const Time middle = line.span.middle();
    const auto heard =
        std::ranges::upper_bound(cues, middle, {}, [](const SentenceCues& each) { return each.span.end; });
    if (heard != cues.end() && heard->span.contains(middle)) {
      sentence.is_understood = heard->key_step > 0 && heard->p(SentenceKind::kForeign) < 0.5F;
      sentence.chatter = heard->p(SentenceKind::kChatter);
      sentence.step = heard->p(SentenceKind::kStep) + heard->p(SentenceKind::kLook);
      sentence.key_step = heard->key_step;
    }
    sentences.push_back(std::move(sentence));
  }
  return sentences;
}

void add_chapters(Edit& edit, const std::vector<RatedSentence>& sentences, const Outputs& outputs) {
  if (!finished_chapters(edit).empty()) return;
  edit.chapters = find_chapters(edit, sentences);
  if (edit.chapters.size() < 3 && !lists_chapters(outputs)) edit.chapters.clear();
}

FrameSet revisable_frames(const Edit& edit) {
  const FrameSet all = union_of(shown_frames(edit.shots), {editable_frames(edit.shoot, edit.rate)});
  return Coverage(edit.shoot, edit.rate, all).stretches;
}

bool is_planned_removal(const NotedRange& range) {
  return range.reason == kNoHighlight || is_tightening_reason(range.reason);
}

StoryPlanner::StoryPlanner(const SelectOptions& options, const RunContext& context, Time long_pause)
    : options_(options.story), long_pause_(long_pause) {
  constexpr double kLeastFast = 1.5;
  if (const double speed = options_.fast_forward.value_or(kLeastFast);
      std::isnan(speed) || speed < kLeastFast || speed > kMostSpeed) {
    fail("`fast_forward` {} is out of range; use {} to {}, as in 4", speed, kLeastFast, kMostSpeed);
  }
  if (options.keep) picker_.emplace(options, context);
}

FrameSet StoryPlanner::plan(const AnalyzedShoot& analyzed, const std::vector<RatedSentence>& sentences,
                            std::vector<Burst> bursts, Trimming& trimming, Edit& edit,
                            const FrameSet& favourites) const {
  if (!picker_ && !options_.tighten && !options_.fast_forward) return {};
  // A take that is left out anyway must not count as the good one.
  std::vector<RatedSentence> kept_sentences;
  std::ranges::copy_if(sentences, std::back_inserter(kept_sentences), [&](const RatedSentence& sentence) {
    const FrameSpan frames = edit.rate.nearest_frames(sentence.said.span);
    return !intersection_of({frames}, trimming.kept()).empty();
  });
  Activity activity = find_activity(analyzed);
  const StoryEvidence evidence{edit.rate.times_of(editable_frames(edit.shoot, edit.rate)), std::move(kept_sentences),
                               std::move(bursts), std::move(activity.moving), std::move(activity.working)};
  ShortFootage footage{.held = trimming.held()};
  std::vector<FrameSpan> retimed;
  for (const Shot& shot : edit.shots) {
    if (shot.speed == 1) continue;
    footage.retimings.push_back({shot.shoot, shot.speed});
    retimed.push_back(shot.shoot);
  }
  const int64_t whole = std::llround(footage.played_length(trimming.kept()));
  const Tightening found = options_.tighten || picker_ ? tighten(evidence, edit.rate, long_pause_) : Tightening{};
  trimming.remove(found.outtakes);
  if (options_.tighten) {
    trimming.remove(found.dead_time);
    edit.doubts = found.doubts;
  }
  FrameSet fast;
  if (options_.fast_forward) {
    const FrameSet open = without(trimming.kept(), union_of(trimming.held(), retimed));
    fast = long_silences(evidence, open, edit.rate, *options_.fast_forward);
    for (const FrameSpan frames : fast) footage.retimings.push_back({frames, *options_.fast_forward});
  }
  if (picker_ && !trimming.kept().empty()) {
    footage.stretches = trimming.kept();
    footage.held = union_of(footage.held, favourites);
    footage.dead = frames_of(found.dead_time);
    std::vector<NotedRange> rest;
    for (const FrameSpan part :
         without(footage.stretches, picker_->choose(analyzed, sentences, footage, edit.rate, whole)))
      rest.push_back({part, kNoHighlight});
    trimming.remove(rest);
    edit.made_with["highlights"] = picker_->scorer_name();
  }
  return intersection_of(fast, trimming.kept());
}

}  // namespace sav
