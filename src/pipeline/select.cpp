#include "sav/select.h"

#include <algorithm>

#include "core/fail.h"
#include "core/files.h"
#include "director/style.h"
#include "ingest/cards.h"
#include "ingest/edit_format.h"
#include "ingest/shoot_clock.h"
#include "narration/sentences.h"
#include "nn/values.h"
#include "pipeline/highlights/shortener.h"
#include "pipeline/narrator.h"
#include "pipeline/outputs.h"
#include "pipeline/relink.h"
#include "pipeline/scenes.h"
#include "pipeline/shot_choice.h"
#include "pipeline/switch_settings.h"
#include "pipeline/transcription.h"
#include "timeline/edit_file.h"
#include "timeline/media_files.h"
#include "timeline/timecode.h"

namespace sav {
namespace {

std::vector<fs::path> inputs_of(const SelectOptions& options) {
  const Sources& sources = options.sources;
  std::vector<fs::path> files = footage_files(sources);
  for (const CameraSource& camera : sources.cameras) files.push_back(camera.path);
  files.insert(files.end(), sources.more_audio.begin(), sources.more_audio.end());
  files.insert(files.end(), sources.skip.begin(), sources.skip.end());
  files.insert(files.end(), {sources.audio, options.narration.file, options.run.config});
  return files;
}

FrameSpan range_of(const Shoot& shoot, FrameRate rate, const SelectOptions& options) {
  return options.common_span ? common_frames(shoot, rate) : editable_frames(shoot, rate);
}

/// By camera: whether it is dark for most of the time, as with its cap on.
std::vector<bool> black_cameras(const Scene& scene) {
  constexpr double kBlack = 0.03;
  std::vector<bool> black;
  for (const std::vector<FrameFeatures>& clips : scene.frames) {
    int64_t balance = 0;
    for (const FrameFeatures& clip : clips) {
      for (const float brightness : to_values(clip.brightness)) balance += brightness < kBlack ? 1 : -1;
    }
    black.push_back(balance > 0);
  }
  return black;
}

/// An edit without shots, in `format` unless the options say otherwise.
Edit blank_edit(const Shoot& shoot, const EditFormat& format, const SelectOptions& options) {
  const VideoInfo& video = *format.video;
  Edit edit{.title = options.outputs.files.empty() ? "edit" : options.outputs.files.front().stem().string(),
            .shoot = shoot,
            .rate = options.rate.value_or(format.rate),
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
  } else if (video.timecode && (edit.rate == FrameRate{30000, 1001} || edit.rate == FrameRate{60000, 1001})) {
    // A phone may drop labels at 30 fps, but a timeline cannot.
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
  const FrameRate rate = blank_edit(found.shoot, usual_format(found.shoot), options).rate;
  check_rules(found.shoot, rate, {range_of(found.shoot, rate, options)}, rules);
}

void log_roles(const Shoot& shoot, const std::vector<std::optional<View>>& given) {
  const std::vector<Camera>& cameras = shoot.cameras;
  for (size_t i = 0; i < cameras.size(); ++i) {
    if (given[i]) continue;
    spdlog::info("Recognised {} as {}", cameras[i].name,
                 cameras[i].view == View::kEgo ? "ego (close-up)" : "exo (wide)");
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
    spdlog::warn("the model's videos cut faster than --min-shot {:g} allows; lower it to follow them",
                 to_seconds(min_shot));
  }
}

}  // namespace

SelectResult select_views(const SelectOptions& options) {
  EditOutputs outputs(options.outputs, inputs_of(options), options.run.force);
  const StoredModel model = load_model(options.model);
  const Workbench bench(options.run, model.settings);
  check_editing(model, bench.config);
  std::optional<Shortener> shortener;
  if (options.keep) shortener.emplace(options, bench);
  Narrator narrator(options.narration);
  Transcription transcription(options.narration, bench);
  const FoundShoot found = find_shoot(options.sources, bench.ingest_cache());
  check_options(found, options);
  narrator.attach(found);

  SceneAnalyzer analyzer(bench, model);
  const auto fetch_text_encoder = [&] {
    if (listens(model, bench.config)) analyzer.prepare_to_listen();
  };
  if (narrator.has_file()) fetch_text_encoder();
  transcription.prepare(found.shoot, fetch_text_encoder);
  Scene scene = std::move(analyzer.look_at({found}).front());
  log_roles(scene.shoot, found.given_views);
  std::vector<std::string> notes = found.notes;
  std::ranges::move(analyzer.leave_out_damage(scene), std::back_inserter(notes));
  const EditFormat format = usual_format(scene.shoot, black_cameras(scene));
  align_sound_to_frames(scene.shoot, options.rate.value_or(format.rate));
  Edit edit = blank_edit(scene.shoot, format, options);
  if (!options.rate)
    spdlog::info("The edit takes its {} from {}", edit.rate == format.video->rate ? "rate and size" : "size",
                 format.camera->name);

  const Narration narration = narrator.has_file() ? narrator.narrate(scene.shoot, bench.ingest_cache(), edit.rate,
                                                                     parse_timecode(options.start_timecode, edit.rate))
                                                  : transcription.run(scene.shoot);
  log_narration(narration, options.narration.file, edit.rate.time_of(editable_frames(scene.shoot, edit.rate).end));
  if (listens(model, bench.config)) analyzer.listen(scene, narration);
  for (const Cue& sentence : to_sentences(narration)) edit.transcript.push_back({sentence.span, sentence.text});
  edit.made_with["scorer"] = model.kind;
  for (const auto& [input, encoder] : analyzer.encoders()) edit.made_with[input] = encoder.reference();

  Brief brief{edit.rate, {range_of(scene.shoot, edit.rate, options)}, options.rules, spoken_spans(narration)};
  if (shortener) {
    brief.ranges = shortener->choose(edit, brief.ranges.front());
    edit.made_with["highlights"] = shortener->scorer_name();
  }
  edit.shots = choose_shots(scene, brief, model, bench);
  if (is_switch_model(model)) log_style(edit, learned_style(model), options.rules.min_shot);
  if (options.narration.file.empty() && !narration.empty()) {
    outputs.add_transcript(narrator.to_file(narration, scene.shoot));
  }
  std::vector<fs::path> files = outputs.write(edit, options.outputs.dialect);
  return {std::move(edit), std::move(files), std::move(notes)};
}

SelectResult export_edit(const fs::path& edit_file, const Outputs& outputs, const RunOptions& run) {
  Edit edit = read_edit_json(edit_file);
  std::vector<fs::path> inputs{edit_file, run.config};
  for (const MediaInfo* media : files_of(edit.shoot)) inputs.push_back(media->path);
  EditOutputs writer(outputs, std::move(inputs), run.force);
  Dialect dialect = outputs.dialect;
  std::vector<std::string> notes = relink(edit.shoot, edit_file, dialect.path_maps, media_use(outputs));
  std::vector<fs::path> files = writer.write(edit, dialect);
  return {std::move(edit), std::move(files), std::move(notes)};
}

}  // namespace sav
