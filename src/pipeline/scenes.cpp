#include "pipeline/scenes.h"

#include <algorithm>

#include "models/heads.h"
#include "models/roles.h"
#include "pipeline/frame_analyzer.h"
#include "pipeline/text_analyzer.h"

namespace sav {
namespace {

/// All files go through one pass, which keeps every core busy.
void add_frames(std::vector<Scene>& scenes, FrameAnalyzer& analyzer) {
  std::vector<MediaInfo> files;
  for (const Scene& scene : scenes) {
    for (const Camera& camera : scene.shoot.cameras) {
      for (const Clip& clip : camera.clips) files.push_back(clip.media);
    }
  }
  const std::vector<FrameFeatures> features = analyzer.analyze(files);
  auto next = features.begin();
  for (Scene& scene : scenes) {
    for (const Camera& camera : scene.shoot.cameras) {
      scene.frames.emplace_back(next, next + std::ssize(camera.clips));
      next += std::ssize(camera.clips);
    }
  }
}

}  // namespace

AnalyzedScenes analyze_scenes(std::vector<NarratedShoot> shoots, const Workbench& bench, const StoredModel& model) {
  AnalyzedScenes result;
  const ViewClassifier classifier = ViewClassifier::load(model.weights());
  FrameAnalyzer frames(bench);
  result.encoders["frames"] = frames.identity();
  std::optional<TextAnalyzer> text;
  if (std::ranges::any_of(shoots, [](const NarratedShoot& shoot) { return !shoot.narration.empty(); })) {
    result.encoders["text"] = text.emplace(bench).identity();
  }
  for (const auto& [input, identity] : result.encoders) {
    if (model.encoders.contains(input)) model.require_encoder(input, identity);
  }

  for (NarratedShoot& shoot : shoots) result.scenes.push_back({std::move(shoot.found.shoot), frames.rate()});
  add_frames(result.scenes, frames);
  for (size_t i = 0; i < shoots.size(); ++i) {
    Scene& scene = result.scenes[i];
    const std::vector<View> roles = recognise_roles(ShootCues(scene, classifier).usual(), shoots[i].found.given_views);
    for (size_t camera = 0; camera < roles.size(); ++camera) scene.shoot.cameras[camera].view = roles[camera];
    if (scene.shoot.sound.empty()) scene.shoot.sound = camera_sound(scene.shoot);
    if (!shoots[i].narration.empty()) scene.speech = text->analyze(shoots[i].narration).features;
    for (TimeSpan& sentence : scene.speech.spans) sentence = on_shoot_clock(sentence, scene.shoot);
  }
  return result;
}

TimeSpan on_shoot_clock(TimeSpan spoken, const Shoot& shoot) {
  if (shoot.sound.empty()) return spoken;
  return {shoot.sound.front().to_shoot(spoken.begin), shoot.sound.front().to_shoot(spoken.end)};
}

}  // namespace sav
