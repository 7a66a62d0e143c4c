#include "commands/select/story_planner.h"

#include <algorithm>
#include <cmath>

#include "core/fail.h"
#include "cues/subject_cues.h"
#include "export/outputs.h"
#include "story/chapters.h"
#include "story/tightening.h"
#include "story/transcript.h"
#include "timeline/frame_grid.h"
#include "timeline/shot_clock.h"

namespace sav {

bool follows_story(const SelectOptions& options) {
  return options.keep || options.story.tighten || options.story.fast_forward;
}

std::vector<RatedSentence> rate_sentences(const std::vector<SpokenLine>& transcript,
                                          const std::vector<SentenceCues>& cues) {
  std::vector<RatedSentence> sentences;
  for (const SpokenLine& line : transcript) {
    RatedSentence sentence{{line.span, line.text, words_of(line)}};
    if (sentence.said.words.empty()) continue;
    const Time middle = line.span.begin + line.span.length() / 2;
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

StoryPlanner::StoryPlanner(const SelectOptions& options, const RunContext& context) : options_(options.story) {
  constexpr double kLeastFast = 1.5;
  if (const double speed = options_.fast_forward.value_or(kLeastFast);
      std::isnan(speed) || speed < kLeastFast || speed > kMostSpeed) {
    fail("`fast_forward` {} is out of range; use {} to {}, as in 4", speed, kLeastFast, kMostSpeed);
  }
  if (options.keep) picker_.emplace(options, context);
}

FrameSet StoryPlanner::plan(const AnalyzedShoot& analyzed, const std::vector<RatedSentence>& sentences,
                            std::vector<Burst> bursts, Trimming& trimming, Edit& edit) const {
  if (!picker_ && !options_.tighten && !options_.fast_forward) return {};
  Activity activity = find_activity(analyzed);
  const StoryEvidence evidence{edit.rate.times_of(editable_frames(edit.shoot, edit.rate)), sentences, std::move(bursts),
                               std::move(activity.moving), std::move(activity.working)};
  const int64_t whole = total_length(trimming.kept());
  const Tightening found = tighten(evidence, edit.rate);
  if (options_.tighten || picker_) trimming.remove(found.outtakes);
  if (options_.tighten) {
    trimming.remove(found.dead_time);
    edit.doubts = found.doubts;
  }
  const double speed = options_.fast_forward.value_or(1);
  const auto fast_frames = [&] {
    return speed == 1 ? FrameSet()
                      : long_silences(evidence, without(trimming.kept(), trimming.held()), edit.rate, speed);
  };
  if (picker_ && !trimming.kept().empty()) {
    const ShortFootage footage{trimming.kept(), trimming.safe(), frames_of(found.dead_time), fast_frames(), speed};
    const FrameSet chosen = picker_->choose(analyzed, sentences, footage, edit.rate, whole);
    std::vector<NotedRange> rest;
    for (const FrameSpan part : without(footage.stretches, chosen)) rest.push_back({part, "not a highlight"});
    trimming.remove(rest);
    edit.made_with["highlights"] = picker_->scorer_name();
    return intersection_of(footage.fast, chosen);
  }
  return fast_frames();
}

}  // namespace sav
