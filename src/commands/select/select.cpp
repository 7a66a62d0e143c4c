#include <algorithm>

#include <spdlog/spdlog.h>

#include "analysis/damage.h"
#include "analysis/narration_file.h"
#include "analysis/shoot_analyzer.h"
#include "analysis/transcription/transcriber.h"
#include "commands/select/begin_edit.h"
#include "commands/select/cut_settings.h"
#include "commands/select/expected_work.h"
#include "commands/select/shot_chooser.h"
#include "commands/select/story_planner.h"
#include "core/files.h"
#include "core/intervals.h"
#include "director/style.h"
#include "export/outputs.h"
#include "ingest/cards/card_files.h"
#include "ingest/casting.h"
#include "ingest/footage.h"
#include "ingest/ingest.h"
#include "narration/narration.h"
#include "narration/sentences.h"
#include "sav/edit.h"
#include "story/transcript.h"
#include "timeline/frame_grid.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

void log_roles(const Shoot& shoot, const Footage& footage) {
  const std::vector<Camera>& cameras = shoot.cameras;
  for (size_t i = 0; i < cameras.size(); ++i) {
    if (footage.cameras[i].role) continue;
    spdlog::info("Recognised {} as {}", cameras[i].name, cameras[i].view == View::kEgo ? "a close-up" : "wide");
  }
  if (cameras.size() > 1 && std::ranges::count(cameras, cameras.front().view, &Camera::view) == std::ssize(cameras)) {
    spdlog::info("There is no {} camera, so the edit follows the one that shows the work best",
                 cameras.front().view == View::kEgo ? "wide" : "close-up");
  }
}

void log_narration(const Narration& narration, const fs::path& file, Time footage_end) {
  if (narration.empty()) {
    spdlog::info("There is no narration, so the pictures alone decide");
  } else if (!file.empty() && spoken_spans(narration).back().begin > footage_end) {
    spdlog::warn("{} goes on until {}, after the footage ends at {}; check that it belongs to this shoot",
                 file.string(), format_time(narration.back().span.end), format_time(footage_end));
  }
}

void log_style(const Edit& edit, const Style& wanted, Time min_shot) {
  const Style reached = style_of(edit.shots, edit.shoot, edit.rate);
  spdlog::info("The edit has {:.1f} cuts a minute and {:.0f}% close-ups; the model learned {:.1f} and {:.0f}%",
               reached.cuts_per_minute, 100 * reached.ego_share, wanted.cuts_per_minute, 100 * wanted.ego_share);
  if (wanted.cuts_per_minute * to_seconds(min_shot) > 60) {
    spdlog::warn("the model's videos cut faster than `min_shot` {:g} allows; lower it to follow them",
                 to_seconds(min_shot));
  }
}

std::vector<fs::path> inputs_of(const SelectOptions& options) {
  const Sources sources = with_speakers_heard(options.sources);
  std::vector<fs::path> files = footage_files(sources);
  for (const CameraSource& camera : sources.cameras) files.push_back(camera.path);
  files.insert(files.end(), sources.more_audio.begin(), sources.more_audio.end());
  files.insert(files.end(), sources.skip.begin(), sources.skip.end());
  files.insert(files.end(), {sources.audio, options.narration.file, options.run.config});
  return files;
}

/// Refuses now what does not fit the footage. For this check alone, a camera without a role counts as a wide one.
void check_against_footage(const SelectOptions& options, const Footage& footage, const NarrationFile& narration) {
  std::vector<View> roles;
  bool roles_are_known = true;
  for (const SyncedCamera& camera : footage.cameras) {
    roles.push_back(camera.role.value_or(View::kExo));
    roles_are_known = roles_are_known && camera.role;
  }
  const Shoot shoot = footage.with_roles(roles);
  check_edit_options(shoot, roles_are_known, options);
  std::ignore = narration.clock(shoot, footage);
}

}  // namespace

SelectResult select_views(const SelectOptions& options) {
  // Whatever can be refused is refused here, before the slow work.
  EditOutputs outputs(options.outputs, inputs_of(options), options.run.force);
  const StoredModel model = load_editing_model(options.model);
  const RunContext context(options.run, model.settings);
  const ShotChooser chooser(model, context);
  const StoryPlanner planner(options, context);
  const bool reads_words = chooser.uses_narration() || follows_story(options);
  const NarrationFile narration_file(options.narration);
  Transcriber transcriber(options.narration, context.compute, context.cache);

  // Ingest: the cards become footage on one clock.
  RunProgress progress;
  const AnalysisContext analysis = context.analysis_for_edit(model);
  const Footage footage = ingest(options.sources, context.cache, [&](const std::vector<Device>& devices) {
    expect_all_steps(progress, devices, analysis.frames, options.outputs, transcriber.is_wanted());
  });
  check_against_footage(options, footage, narration_file);
  std::optional<Soundtrack> soundtrack;
  if (narration_file.has_speech() || transcriber.is_wanted() || follows_story(options))
    soundtrack.emplace(footage, context.cache);

  // Analysis: the models are fetched first, and then the pictures give features, cues and roles.
  ShootAnalyzer analyzer(analysis, model);
  const auto fetch_text_encoder = [&] {
    if (reads_words) analyzer.fetch_text_encoder();
  };
  if (narration_file.has_speech()) fetch_text_encoder();
  if (transcriber.is_wanted()) {
    transcriber.prepare(*soundtrack, fetch_text_encoder);
    expect_transcription(progress, total_length(soundtrack->speech()));
  }
  AnalyzedShoot analyzed = std::move(analyzer.analyze({footage}).front());
  progress.expect(RunStep::kPictures, 0);  // They may have been cached.
  log_roles(analyzed.shoot, footage);
  std::vector<std::string> notes = footage.notes;
  std::ranges::move(leave_out_damage(analyzed), std::back_inserter(notes));
  Edit edit = begin_edit(analyzed, options);
  const Shoot& shoot = edit.shoot;

  // The narration is read or transcribed, and encoded.
  const Clip clock = narration_file.clock(shoot, footage);
  std::vector<Burst> bursts;
  if (follows_story(options)) bursts = soundtrack->bursts(context.cache, soundtrack_start(shoot));
  Narration narration;
  if (narration_file.has_speech()) {
    narration =
        narration_file.read(shoot, clock, *soundtrack, edit.rate, parse_timecode(options.start_timecode, edit.rate));
  } else if (transcriber.is_wanted() && (options.story.tighten || options.keep)) {
    narration = transcriber.transcribe_verbatim(*soundtrack, soundtrack_start(shoot), bursts);
  } else if (transcriber.is_wanted()) {
    narration = transcriber.transcribe(*soundtrack, soundtrack_start(shoot));
  }
  progress.expect(RunStep::kSpeech, 0);
  log_narration(narration, options.narration.file, edit.rate.time_of(editable_frames(shoot, edit.rate).end));
  if (follows_story(options)) narration = fit_to_bursts(narration, bursts);
  if (reads_words) analyzer.add_narration(analyzed, narration);
  edit.transcript = to_transcript(narration);

  // The story says what to keep, and the director which camera to show.
  const std::vector<SentenceCues> cues = sentence_cues(analyzed.narration, model);
  const std::vector<RatedSentence> sentences = rate_sentences(edit.transcript, cues);
  Trimming trimming = begin_trimming(edit, options);
  const FrameSet fast = planner.plan(analyzed, sentences, std::move(bursts), trimming, edit);
  trimming.store(edit);
  EditRequest request{edit.rate, trimming.kept(), options.rules};
  for (const FrameSpan frames : fast) request.retimings.push_back({frames, options.story.fast_forward.value()});
  edit.shots = chooser.choose(analyzed, narration, Framer(analyzed, cues, edit, options.framing), request);
  add_chapters(edit, sentences, options.outputs);
  if (model.is_switch_model()) log_style(edit, model.style(), options.rules.min_shot);

  // Export.
  expect_outputs(progress, edit, options.outputs);
  add_settings(options, edit);
  edit.settings.rules.min_shot = options.rules.min_shot;  // For a new edit, zero is a choice too.
  edit.made_with["scorer"] = model.kind;
  for (const auto& [input, encoder] : analyzer.encoders()) edit.made_with[input] = encoder.reference();

  if (transcriber.is_wanted() && !narration.empty()) outputs.add_transcript(to_narration_file(narration, shoot, clock));
  std::vector<fs::path> files = outputs.write(edit, options.outputs);
  return {std::move(edit), std::move(files), std::move(notes)};
}

}  // namespace sav
