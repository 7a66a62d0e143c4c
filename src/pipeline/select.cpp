#include "sav/select.h"

#include <algorithm>

#include "core/fail.h"
#include "core/files.h"
#include "director/director.h"
#include "ingest/cameras.h"
#include "models/camera_rating.h"
#include "models/heads.h"
#include "models/roles.h"
#include "models/starter_scorer.h"
#include "narration/sentences.h"
#include "nn/values.h"
#include "pipeline/frame_analyzer.h"
#include "pipeline/outputs.h"
#include "pipeline/text_analyzer.h"
#include "timeline/edit_file.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

std::vector<fs::path> input_files(const SelectOptions& options) {
  std::vector<fs::path> files{options.sources.audio, options.narration, options.run.config};
  for (const CameraSource& camera : options.sources.cameras) files.push_back(camera.path);
  return files;
}

DirectorOptions director_options(const Config& config) {
  return {.step = from_seconds(config.number("director.step_s", 0.04, 10)),
          .beam = config.whole("director.beam", 1, 4096),
          .cut_cost = config.number("director.cut_cost", 0, 1000),
          .mid_word_cost = config.number("director.mid_word_cost", 0, 1000)};
}

StarterOptions starter_options(const Config& config) {
  return {.picture_weight = config.number("starter.picture_weight", 0, 10),
          .words_weight = config.number("starter.words_weight", 0, 10),
          .opening = from_seconds(config.number("starter.opening_s", 0, 60))};
}

/// An edit without shots, in the format of the main camera unless the options say otherwise.
Edit blank_edit(const Shoot& shoot, const SelectOptions& options) {
  const VideoInfo& video = *main_camera(shoot).clips.front().media.video;
  Edit edit{.title = options.outputs.empty() ? "edit" : options.outputs.front().stem().string(),
            .shoot = shoot,
            .rate = options.rate.value_or(video.rate),
            .width = video.width,
            .height = video.height};
  if (!options.start_timecode.empty()) {
    const std::optional<StartTimecode> start = parse_timecode(options.start_timecode, edit.rate);
    if (!start) {
      fail("--start-timecode {} is no timecode at {} fps; write 01:00:00:00, or 01:00:00;00 for drop-frame",
           options.start_timecode, format_frame_rate(edit.rate));
    }
    edit.start_frame = start->frame;
    edit.drop_frame = start->drop_frame;
  } else if (video.timecode) {
    edit.drop_frame = relabel(*video.timecode, video.rate, edit.rate).drop_frame;
  }
  return edit;
}

/// Refuses what can be refused before the slow work. Rules about wide cameras wait until all roles are known.
void check_options(const FoundShoot& found, const SelectOptions& options) {
  Rules rules = options.rules;
  if (std::ranges::any_of(found.given_views, [](const auto& view) { return !view; })) {
    rules.wide_opening = rules.wide_ending = {};
  }
  const FrameRate rate = blank_edit(found.shoot, options).rate;
  check_rules(found.shoot, rate, editable_frames(found.shoot, rate), rules);
}

ShootCues watch(const Shoot& shoot, FrameAnalyzer& analyzer, const ViewClassifier& classifier) {
  std::vector<MediaInfo> files;
  for (const Camera& camera : shoot.cameras) {
    for (const Clip& clip : camera.clips) files.push_back(clip.media);
  }
  const std::vector<FrameFeatures> features = analyzer.analyze(files);
  std::vector<std::vector<std::vector<FrameCues>>> cues(shoot.cameras.size());
  auto next = features.begin();
  for (size_t camera = 0; camera < cues.size(); ++camera) {
    while (cues[camera].size() < shoot.cameras[camera].clips.size()) {
      cues[camera].push_back(read_cues(*next++, analyzer.rate(), classifier));
    }
  }
  return {shoot, analyzer.rate(), std::move(cues)};
}

void assign_roles(FoundShoot& found, const ShootCues& cues) {
  std::vector<Camera>& cameras = found.shoot.cameras;
  const std::vector<View> roles = recognise_roles(cues.usual(), found.given_views);
  for (size_t i = 0; i < cameras.size(); ++i) {
    cameras[i].view = roles[i];
    if (found.given_views[i]) continue;
    spdlog::info("Recognised {} as {}", cameras[i].name, roles[i] == View::kEgo ? "ego (close-up)" : "exo (wide)");
  }
  if (std::ranges::count(roles, roles.front()) == std::ssize(roles)) {
    spdlog::info("There is no {} camera, so the edit follows the one that shows the work best",
                 roles.front() == View::kEgo ? "wide" : "close-up");
  }
}

/// On the narration's own clock.
std::vector<SentenceCue> listen(const Narration& narration, TextAnalyzer& analyzer, const WordsHead& head) {
  const Narration sentences = to_sentences(narration);
  std::vector<std::string> texts;
  for (const Cue& sentence : sentences) texts.push_back(WordsHead::plain_words(sentence.text));
  const std::vector<float> logits = to_values(head.logits(analyzer.analyze(texts)));
  std::vector<SentenceCue> cues;
  for (size_t i = 0; i < sentences.size(); ++i) cues.push_back({sentences[i].span, logits[i]});
  return cues;
}

/// Narration is timed like the soundtrack.
TimeSpan on_shoot_clock(TimeSpan spoken, const Shoot& shoot) {
  if (shoot.sound.empty()) return spoken;
  return {shoot.sound.front().to_shoot(spoken.begin), shoot.sound.front().to_shoot(spoken.end)};
}

}  // namespace

SelectResult select_views(const SelectOptions& options) {
  const EditOutputs outputs(options.outputs, input_files(options), options.run.force);
  const StoredModel model = load_model(options.model);
  if (model.kind != "starter") {
    fail_in(model.source, "is a {}, which cannot edit; make a starter of it with sav-train starter", model.kind);
  }
  const Workbench bench(options.run, model.settings);
  const DirectorOptions direction = director_options(bench.config);
  const StarterOptions starter = starter_options(bench.config);
  const Narration narration = options.narration.empty() ? Narration{} : read_narration(options.narration);
  FoundShoot found = find_shoot(options.sources);
  Shoot& shoot = found.shoot;
  check_options(found, options);

  FrameAnalyzer frames(bench);
  model.require_encoder("frames", frames.identity());
  std::map<std::string, std::string> made_with{{"scorer", model.kind}, {"frames", frames.identity().reference()}};
  std::vector<SentenceCue> sentences;
  if (!narration.empty() && starter.words_weight > 0) {
    TextAnalyzer text(bench);
    model.require_encoder("text", text.identity());
    made_with["text"] = text.identity().reference();
    sentences = listen(narration, text, WordsHead::load(model.weights()));
  } else if (narration.empty()) {
    spdlog::info("There is no narration, so the pictures alone decide");
  }
  const ShootCues cues = watch(shoot, frames, ViewClassifier::load(model.weights()));
  assign_roles(found, cues);
  if (shoot.sound.empty()) shoot.sound = camera_sound(shoot);

  Edit edit = blank_edit(shoot, options);
  edit.made_with = std::move(made_with);
  if (!options.rate) spdlog::info("The edit takes its rate and size from {}", main_camera(shoot).name);
  const FrameSpan range = editable_frames(shoot, edit.rate);
  Evidence evidence{[&](int camera, Time time) { return rate_camera(cues, camera, time); }, spoken_spans(narration)};
  for (TimeSpan& word : evidence.speech) word = on_shoot_clock(word, shoot);
  for (SentenceCue& sentence : sentences) sentence.span = on_shoot_clock(sentence.span, shoot);
  if (!evidence.speech.empty() && evidence.speech.back().begin > edit.rate.time_of(range.end)) {
    spdlog::warn("{} goes on until {}, after the footage ends at {}; check that it belongs to this shoot",
                 options.narration.string(), format_time(evidence.speech.back().end),
                 format_time(edit.rate.time_of(range.end)));
  }

  StarterScorer scorer(cues, std::move(sentences), edit.rate.time_of(range.begin), starter);
  edit.shots = direct(shoot, edit.rate, range, options.rules, evidence, scorer, direction);
  std::vector<fs::path> files = outputs.write(edit);
  return {std::move(edit), std::move(files)};
}

SelectResult export_edit(const fs::path& edit_file, const std::vector<fs::path>& outputs, const RunOptions& run) {
  Edit edit = read_edit_json(edit_file);
  std::vector<fs::path> inputs{edit_file};
  for (const Clip& clip : edit.shoot.sound) inputs.push_back(clip.media.path);
  for (const Camera& camera : edit.shoot.cameras) {
    for (const Clip& clip : camera.clips) inputs.push_back(clip.media.path);
  }
  std::vector<fs::path> files = EditOutputs(outputs, inputs, run.force).write(edit);
  return {std::move(edit), std::move(files)};
}

}  // namespace sav
