#include "commands/serve/recutter.h"

#include <algorithm>
#include <iterator>

#include "commands/select/cut_settings.h"
#include "commands/select/story_planner.h"
#include "director/decided_shots.h"
#include "story/transcript.h"
#include "timeline/shot_clock.h"

namespace sav {
namespace {

/// Whether the shot was set in the review page, pinned, or typed into the file.
bool is_users_shot(const Shot& shot) {
  return shot.reason.ends_with(" in review") || (shot.confidence == 1 && !shot.reason.starts_with("only camera"));
}

/// Takes the tool's own removals off the edit's list, and gives their frames. A pause or an outtake within a passage
/// that the user removed stays as it is.
FrameSet reopen_removals(Edit& edit) {
  std::vector<NotedRange> tools, users, tightened;
  std::ranges::partition_copy(edit.removed, std::back_inserter(tools), std::back_inserter(users), is_planned_removal);
  std::ranges::copy_if(tools, std::back_inserter(tightened), is_tightening_reason, &NotedRange::reason);
  const FrameSet unwanted = frames_of(users);
  FrameSet within = frames_of(tightened);
  std::erase_if(within,
                [&](FrameSpan span) { return !span_at(unwanted, span.begin - 1) || !span_at(unwanted, span.end); });
  FrameSet open = without(frames_of(tools), within);
  edit.removed = ranges_outside(edit.removed, open);
  return open;
}

/// Leaves the cameras open, other than in the user's shots, and joins the shots that then run on.
std::vector<Shot> with_open_cameras(const std::vector<Shot>& shots) {
  std::vector<Shot> result;
  for (const Shot& shot : shots) {
    if (shot.camera != kUndecided && is_users_shot(shot)) {
      result.push_back(shot);
    } else if (!result.empty() && result.back().camera == kUndecided && result.back().speed == shot.speed &&
               result.back().shoot.end == shot.shoot.begin) {
      result.back().shoot.end = shot.shoot.end;
    } else {
      result.push_back({.camera = kUndecided, .shoot = shot.shoot, .speed = shot.speed});
    }
  }
  lay_out(result);
  return result;
}

FramingOptions framing_of(const Edit& edit) {
  FramingOptions framing{.punch_in = edit.settings.punch_in};
  if (edit.settings.fill_frame) framing.size = {edit.width, edit.height};
  return framing;
}

}  // namespace

Recutter::Recutter(const Edit& edit, const RunOptions& run)
    : options_(with_models_of(edit.settings, {.run = run})),
      model_(load_editing_model(options_.model)),
      context_(run, model_.settings),
      chooser_(model_, context_),
      analyzed_(analyze_edit(edit, model_, context_, /*follows_story=*/true, /*reads_words=*/true)),
      framer_(analyzed_.shoot, analyzed_.cues, edit, framing_of(edit)) {}

Edit Recutter::recut(Edit edit) const {
  const CutSettings& settings = edit.settings;
  SelectOptions options = options_;
  options.rules = settings.rules;
  options.story.tighten = settings.long_pause.has_value();
  if (settings.length) options.keep = {.length = settings.length};
  options = with_models_of(settings, options);
  if (follows_story(options))
    edit.transcript = to_transcript(fit_to_bursts(to_narration(edit.transcript), analyzed_.bursts));

  std::vector<Shot> own;
  std::ranges::copy_if(edit.shots, std::back_inserter(own), is_users_shot);
  // An outtake stays one, though the user may since have deleted or moved the take that showed it to be one.
  std::vector<NotedRange> outtakes;
  if (follows_story(options))
    std::ranges::copy_if(edit.removed, std::back_inserter(outtakes), is_outtake_reason, &NotedRange::reason);
  const FrameSet footage = revisable_frames(edit);
  const FrameSet kept = union_of(shown_frames(edit.shots), intersection_of(reopen_removals(edit), footage));
  edit.made_with.erase("highlights");
  Trimming trimming(edit, footage, kept, {}, {});
  if (options.keep) trimming.remove(outtakes);  // So that they take none of the length.
  const StoryPlanner planner(options, context_, settings.long_pause.value_or(kLongPause));
  std::ignore = planner.plan(analyzed_.shoot, rate_sentences(edit.transcript, analyzed_.cues), analyzed_.bursts,
                             trimming, edit, shown_frames(own));
  trimming.remove(outtakes);
  trimming.store(edit);

  const std::vector<Shot> open = with_open_cameras(with_kept_frames(edit.shots, trimming.kept()));
  edit.shots =
      chooser_.fill_in(analyzed_.shoot, analyzed_.narration, framer_, edit.rate, options.rules, open, settings.pace);
  absorb_remnants(edit.shots, own, edit.shoot, edit.rate);
  lay_out(edit.shots);
  return edit;
}

}  // namespace sav
