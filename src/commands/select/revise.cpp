// sav-select with an edit file in place of the cards.
#include <algorithm>
#include <iterator>

#include <spdlog/spdlog.h>

#include "commands/select/cut_settings.h"
#include "commands/select/edit_analysis.h"
#include "commands/select/expected_work.h"
#include "commands/select/shot_chooser.h"
#include "commands/select/story_planner.h"
#include "director/decided_shots.h"
#include "export/outputs.h"
#include "sav/select.h"
#include "story/transcript.h"
#include "timeline/edit_file/edit_file.h"
#include "timeline/media_files.h"
#include "timeline/shot_clock.h"

namespace sav {
namespace {

bool has_rules(const Rules& rules) {
  return rules.min_shot != Time{} || rules.max_shot || rules.close_up_bias != 0 || rules.wide_opening != Time{} ||
         rules.wide_ending != Time{} || !rules.pins.empty() || !rules.bans.empty();
}

/// Leaving ranges out, or turning a camera, needs neither the footage nor a model.
bool needs_analysis(const SelectOptions& options) {
  return has_rules(options.rules) || follows_story(options) || !options.story.holds.empty() ||
         options.framing.punch_in || options.framing.size;
}

/// A camera that is turned loses its crops, and the options then ask for the frame to be filled anew.
SelectOptions with_framing_applied(SelectOptions options, Edit& edit) {
  const auto crops = [&] {
    return std::ranges::count_if(edit.shots, [](const Shot& shot) { return shot.crop.has_value(); });
  };
  const auto earlier_crops = crops();
  apply_framing_options(options.framing, default_edit_format(edit.shoot), edit);
  if (crops() < earlier_crops) options.framing.size = {edit.width, edit.height};
  return options;
}

/// A new removal may leave a few frames between itself and an earlier one. If nothing is said in them, they go too.
void remove_islands(const Edit& edit, Trimming& trimming) {
  const FrameSet shown = shown_frames(edit.shots);
  std::vector<NotedRange> islands;
  for (const FrameSpan span : trimming.kept()) {
    const auto is_said = [&](const SpokenLine& line) { return !line.span.overlap(edit.rate.times_of(span)).empty(); };
    if (span.length() < edit.rate.nearest_frame(kFlash) && std::ranges::count(shown, span) == 0 &&
        std::ranges::none_of(edit.transcript, is_said))
      islands.push_back({span, "dropped"});
  }
  if (islands.size() < trimming.kept().size()) trimming.remove(islands);
}

/// Cuts the shots to what is kept, without leaving flashes of a few frames.
void trim_shots(Edit& edit, Trimming& trimming, const FrameSet& fast = {}, double speed = 1) {
  remove_islands(edit, trimming);
  trimming.store(edit);
  std::vector<Shot> shots = with_speed(with_kept_frames(edit.shots, trimming.kept()), fast, speed);
  absorb_remnants(shots, edit.shots, edit.shoot, edit.rate);
  lay_out(shots);
  edit.shots = std::move(shots);
}

void revise_with_analysis(Edit& edit, Trimming& trimming, const SelectOptions& given) {
  SelectOptions options = with_models_of(edit.settings, given);
  std::ranges::copy(standing_bans(edit, given.rules.pins), std::back_inserter(options.rules.bans));
  const StoredModel model = load_editing_model(options.model);
  const RunContext context(options.run, model.settings);
  const ShotChooser chooser(model, context);
  const StoryPlanner planner(options, context);

  EditAnalysis analyzed = analyze_edit(edit, model, context, follows_story(options), chooser.uses_narration());
  if (follows_story(options)) edit.transcript = to_transcript(analyzed.narration);

  const std::vector<RatedSentence> sentences = rate_sentences(edit.transcript, analyzed.cues);
  const FrameSet fast = planner.plan(analyzed.shoot, sentences, std::move(analyzed.bursts), trimming, edit);
  const Framer framer(analyzed.shoot, analyzed.cues, edit, options.framing);
  trim_shots(edit, trimming, fast, options.story.fast_forward.value_or(1));
  edit.shots = chooser.revise(analyzed.shoot, analyzed.narration, framer, edit.rate, options.rules, edit.shots);
  if (lists_chapters(options.outputs)) add_chapters(edit, sentences, options.outputs);
}

}  // namespace

SelectResult revise_edit(const fs::path& edit_file, const SelectOptions& options) {
  Edit edit = read_edit_json(edit_file);
  std::vector<fs::path> inputs{edit_file, options.run.config};
  for (const MediaInfo* media : files_of(edit.shoot)) inputs.push_back(media->path);
  EditOutputs writer(options.outputs, std::move(inputs), options.run.force);
  const SelectOptions revision = with_framing_applied(options, edit);
  Trimming trimming(edit, revisable_frames(edit), shown_frames(edit.shots), revision.story, revision.rules.pins);

  Outputs outputs = options.outputs;
  const MediaUse use = needs_analysis(revision) ? MediaUse::kRender : media_use(outputs);
  std::vector<std::string> notes = relink(edit.shoot, edit_file, outputs.dialect.path_maps, use);
  RunProgress progress;
  expect_outputs(progress, edit, outputs);
  if (needs_analysis(revision)) {
    revise_with_analysis(edit, trimming, revision);
  } else {
    if (!options.model.empty() && !outputs.files.empty())
      spdlog::warn("{} is not used, since no option asks for a camera to be chosen", options.model.string());
    trim_shots(edit, trimming);
    if (lists_chapters(outputs)) add_chapters(edit, rate_sentences(edit.transcript, {}), outputs);
  }
  add_settings(options, edit);
  expect_outputs(progress, edit, outputs);
  std::vector<fs::path> files = writer.write(edit, outputs);
  return {std::move(edit), std::move(files), std::move(notes)};
}

SelectResult export_edit(const fs::path& edit_file, const Outputs& outputs, const RunOptions& run) {
  return revise_edit(edit_file, {.rules = {.min_shot = {}}, .outputs = outputs, .run = run});
}

}  // namespace sav
