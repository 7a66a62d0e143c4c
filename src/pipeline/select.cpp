#include "sav/select.h"

#include <algorithm>

#include "core/fail.h"
#include "core/files.h"
#include "director/director.h"
#include "director/style.h"
#include "ingest/cameras.h"
#include "models/camera_rating.h"
#include "models/heads.h"
#include "models/rated_starter.h"
#include "models/switch_scorer.h"
#include "narration/sentences.h"
#include "pipeline/outputs.h"
#include "pipeline/scenes.h"
#include "pipeline/switch_settings.h"
#include "timeline/edit_file.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

std::vector<fs::path> input_files(const SelectOptions& options) {
  std::vector<fs::path> files{options.sources.audio, options.narration, options.run.config};
  for (const CameraSource& camera : options.sources.cameras) files.push_back(camera.path);
  return files;
}

/// A learned model is asked about every partial edit at every step, so it gets a coarser search of its own.
DirectorOptions director_options(const Config& config, const StoredModel& model) {
  const std::string search = is_switch_model(model) ? "style" : "director";
  return {.step = from_seconds(config.number(search + ".step_s", 0.04, 10)),
          .beam = config.whole(search + ".beam", 1, 4096),
          .cut_cost = config.number("director.cut_cost", 0, 1000),
          .mid_word_cost = config.number("director.mid_word_cost", 0, 1000)};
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

void log_roles(const Shoot& shoot, const std::vector<std::optional<View>>& given) {
  const std::vector<Camera>& cameras = shoot.cameras;
  for (size_t i = 0; i < cameras.size(); ++i) {
    if (given[i]) continue;
    spdlog::info("Recognised {} as {}", cameras[i].name,
                 cameras[i].view == View::kEgo ? "ego (close-up)" : "exo (wide)");
  }
  if (std::ranges::count(cameras, cameras.front().view, &Camera::view) == std::ssize(cameras)) {
    spdlog::info("There is no {} camera, so the edit follows the one that shows the work best",
                 cameras.front().view == View::kEgo ? "wide" : "close-up");
  }
}

/// Where a cut would fall inside a word.
std::vector<TimeSpan> speech_of(const Narration& narration, const fs::path& file, const Shoot& shoot, Time end) {
  std::vector<TimeSpan> words = spoken_spans(narration);
  for (TimeSpan& word : words) word = on_shoot_clock(word, shoot);
  if (!words.empty() && words.back().begin > end) {
    spdlog::warn("{} goes on until {}, after the footage ends at {}; check that it belongs to this shoot",
                 file.string(), format_time(words.back().end), format_time(end));
  }
  return words;
}

std::vector<Shot> choose_shots(const Scene& scene, FrameRate rate, const Rules& rules, std::vector<TimeSpan> speech,
                               const StoredModel& model, const Workbench& bench) {
  const FrameSpan range = editable_frames(scene.shoot, rate);
  const ShootCues cues(scene, ViewClassifier::load(model.weights()));
  const Evidence evidence{[&](int camera, Time time) { return rate_camera(cues, camera, time); }, std::move(speech)};
  const DirectorOptions direction = director_options(bench.config, model);
  if (!is_switch_model(model)) {
    StarterScorer scorer(cues, hear_sentences(scene.speech, model.weights()), rate.time_of(range.begin),
                         starter_options(bench.config));
    return direct(scene.shoot, rate, range, rules, evidence, scorer, direction);
  }

  const LoadedSwitchModel loaded(model, bench.config, bench.compute);
  SwitchScorer scorer(loaded.model, loaded.sample, scene);
  const nlohmann::json& habits = model.measurements.at("style");
  const Style wanted{habits.at("cuts_per_minute"), habits.at("ego_share")};
  std::vector<Shot> shots = direct_in_style(scene.shoot, rate, range, rules, evidence, scorer, direction, wanted);
  const Style reached = style_of(shots, scene.shoot, rate);
  spdlog::info("The edit has {:.1f} cuts a minute and {:.0f}% close-ups; the model learned {:.1f} and {:.0f}%",
               reached.cuts_per_minute, 100 * reached.ego_share, wanted.cuts_per_minute, 100 * wanted.ego_share);
  if (wanted.cuts_per_minute * to_seconds(rules.min_shot) > 60) {
    spdlog::warn("the model's videos cut faster than --min-shot {:g} allows; lower it to follow them",
                 to_seconds(rules.min_shot));
  }
  return shots;
}

}  // namespace

SelectResult select_views(const SelectOptions& options) {
  const EditOutputs outputs(options.outputs, input_files(options), options.run.force);
  const StoredModel model = load_model(options.model);
  require_scorer(model);
  const Workbench bench(options.run, model.settings);
  director_options(bench.config, model);  // Refuses bad settings before the slow work.
  const bool hears =
      is_switch_model(model) ? model.encoders.contains("text") : starter_options(bench.config).words_weight > 0;
  const Narration narration = options.narration.empty() ? Narration{} : read_narration(options.narration);
  const FoundShoot found = find_shoot(options.sources);
  check_options(found, options);
  if (narration.empty()) spdlog::info("There is no narration, so the pictures alone decide");

  const AnalyzedScenes analyzed = analyze_scenes({{found, hears ? narration : Narration{}}}, bench, model);
  const Scene& scene = analyzed.scenes.front();
  log_roles(scene.shoot, found.given_views);
  Edit edit = blank_edit(scene.shoot, options);
  if (!options.rate) spdlog::info("The edit takes its rate and size from {}", main_camera(scene.shoot).name);
  edit.made_with["scorer"] = model.kind;
  for (const auto& [input, encoder] : analyzed.encoders) edit.made_with[input] = encoder.reference();

  const Time end = edit.rate.time_of(editable_frames(scene.shoot, edit.rate).end);
  edit.shots = choose_shots(scene, edit.rate, options.rules, speech_of(narration, options.narration, scene.shoot, end),
                            model, bench);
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
