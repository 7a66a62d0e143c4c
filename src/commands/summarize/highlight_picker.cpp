#include "commands/summarize/highlight_picker.h"

#include "core/fail.h"
#include "core/segments.h"
#include "core/text.h"
#include "story/interest.h"
#include "story/shortening.h"

namespace sav {
namespace {

/// By camera, clip and segment.
std::vector<std::vector<std::vector<double>>> score_clips(const AnalyzedShoot& analyzed,
                                                          const std::vector<TimeSpan>& sentences,
                                                          HighlightScorer& scorer) {
  const std::vector<Camera>& cameras = analyzed.shoot.cameras;
  std::vector<VideoToScore> videos;
  for (size_t camera = 0; camera < cameras.size(); ++camera) {
    for (size_t i = 0; const Clip& clip : cameras[camera].clips) {
      videos.push_back({clip.media, cameras[camera].view, {}, &analyzed.frames[camera][i++]});
      for (const TimeSpan span : sentences)
        videos.back().speech.push_back({clip.to_file(span.begin), clip.to_file(span.end)});
    }
  }
  const std::vector<std::vector<double>> scores = scorer.score(videos);
  std::vector<std::vector<std::vector<double>>> by_camera;
  for (auto next = scores.begin(); const Camera& camera : cameras) {
    by_camera.emplace_back(next, next + std::ssize(camera.clips));
    next += std::ssize(camera.clips);
  }
  return by_camera;
}

}  // namespace

HighlightPicker::HighlightPicker(const SelectOptions& options, const RunContext& context)
    : keep_(options.keep.value_or(Keep{})),
      least_piece_(std::max(options.rules.min_shot, Segments::kLength)),
      cohesion_(context.settings.cohesion),
      scorer_name_(options.highlight_model.empty() ? kTrainingFree : kHighlightModelKind),
      scorer_(options.highlight_model.empty()
                  ? training_free_scorer(context)
                  : trained_scorer(StoredModel::read(options.highlight_model), options.run)) {
  const bool is_valid = keep_.length ? *keep_.length > Time{0} : keep_.share > 0 && keep_.share <= 1;
  if (!is_valid) fail("`keep` must be above 0 and at most 100%; write a share, as in 15%, or a length, as in 90s");
}

FrameSet HighlightPicker::choose(const AnalyzedShoot& analyzed, const std::vector<RatedSentence>& sentences,
                                 const ShortFootage& footage, FrameRate rate, int64_t whole) const {
  const int64_t wanted = keep_.length ? rate.nearest_frame(*keep_.length) : std::llround(keep_.share * whole);
  if (wanted > whole) {
    spdlog::warn("the footage lasts {}, which is less than `keep` asks for, so all of it is kept but outtakes",
                 format_time(rate.time_of(whole)));
  }
  if (wanted >= footage.played_length(footage.stretches)) return footage.stretches;

  if (scorer_name_ == kTrainingFree) {
    spdlog::info("Finding highlights by activity, novelty, speech and picture quality");
  }
  std::vector<TimeSpan> speech(sentences.size());
  std::ranges::transform(sentences, speech.begin(), [](const RatedSentence& sentence) { return sentence.said.span; });
  const auto scores = score_clips(analyzed, speech, *scorer_);
  const auto interest = [&](Time time) { return interest_at(analyzed.shoot, scores, time); };
  const double picture_weight = scorer_name_ == kTrainingFree ? 0.05 : 0.5;
  FrameSet kept = shorten(footage, rate, sentences, interest, {wanted, least_piece_, cohesion_, picture_weight});
  spdlog::info("Keeping {} of {}, in {}", format_time(rate.time_of(std::llround(footage.played_length(kept)))),
               format_time(rate.time_of(whole)), counted(std::ssize(kept), "part"));
  if (const int64_t held = total_length(intersection_of(footage.stretches, footage.held)); held > wanted) {
    spdlog::warn("what is held, pinned or set by hand lasts {}, which is more than `keep` asks for",
                 format_time(rate.time_of(held)));
  }
  return kept;
}

}  // namespace sav
