#include "pipeline/scenes.h"

#include <algorithm>

#include "core/fail.h"
#include "media/damaged_spans.h"
#include "models/heads.h"
#include "models/roles.h"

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
  if (analyzer.reused_all()) spdlog::info("The pictures were analysed before");
  auto next = features.begin();
  for (Scene& scene : scenes) {
    for (const Camera& camera : scene.shoot.cameras) {
      scene.frames.emplace_back(next, next + std::ssize(camera.clips));
      next += std::ssize(camera.clips);
    }
  }
}

}  // namespace

SceneAnalyzer::SceneAnalyzer(const Workbench& bench, const StoredModel& model)
    : bench_(bench), model_(model), frames_(bench) {
  use("frames", frames_.identity());
}

void SceneAnalyzer::use(const std::string& input, const EncoderIdentity& identity) {
  if (model_.encoders.contains(input)) model_.require_encoder(input, identity);
  encoders_[input] = identity;
}

void SceneAnalyzer::prepare_to_listen() {
  if (!text_) use("text", text_.emplace(bench_).identity());
}

std::vector<Scene> SceneAnalyzer::look_at(std::vector<FoundShoot> shoots) {
  const auto has_roles = [](const FoundShoot& found) {
    return std::ranges::count(found.given_views, std::optional<View>()) == 0;
  };
  std::optional<ViewClassifier> classifier;
  if (!std::ranges::all_of(shoots, has_roles)) classifier = ViewClassifier::load(model_.weights());
  std::vector<Scene> scenes;
  scenes.reserve(shoots.size());
  for (FoundShoot& found : shoots) scenes.push_back({std::move(found.shoot), frames_.rate()});
  add_frames(scenes, frames_);
  for (size_t i = 0; classifier && i < shoots.size(); ++i) {
    Scene& scene = scenes[i];
    const std::vector<View> roles = recognise_roles(ShootCues(scene, *classifier).usual(), shoots[i].given_views);
    for (size_t camera = 0; camera < roles.size(); ++camera) scene.shoot.cameras[camera].view = roles[camera];
  }
  return scenes;
}

std::vector<std::string> SceneAnalyzer::leave_out_damage(Scene& scene) const {
  std::vector<std::string> notes;
  for (size_t camera = 0; camera < scene.shoot.cameras.size(); ++camera) {
    std::vector<Clip>& clips = scene.shoot.cameras[camera].clips;
    std::vector<Clip> parts;
    std::vector<FrameFeatures> frames;
    for (size_t i = 0; i < clips.size(); ++i) {
      const auto damage = frames_.damage().find(clips[i].media.path);
      if (damage == frames_.damage().end()) {
        parts.push_back(clips[i]);
      } else {
        std::ranges::copy(whole_parts(clips[i], damage->second), std::back_inserter(parts));
        const std::string note = describe_damage(damage->first, damage->second);
        if (std::ranges::count(notes, note) == 0) notes.push_back(note);
      }
      frames.resize(parts.size(), scene.frames[camera][i]);
    }
    if (parts.empty()) {
      fail_in(clips.front().media.path, "its picture is damaged throughout; copy it again, or leave it out");
    }
    clips = std::move(parts);
    scene.frames[camera] = std::move(frames);
  }
  return notes;
}

void SceneAnalyzer::listen(Scene& scene, const Narration& narration) {
  if (narration.empty()) return;
  prepare_to_listen();
  scene.speech = text_->analyze(narration).features;
}

FoundShoot with_known_roles(const Shoot& shoot) {
  FoundShoot found{shoot};
  for (const Camera& camera : shoot.cameras) found.given_views.emplace_back(camera.view);
  return found;
}

}  // namespace sav
