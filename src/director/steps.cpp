#include "director/steps.h"

#include <cmath>

#include <fmt/format.h>

#include "director/grid.h"
#include "sav/error.h"

namespace sav {
namespace {

void rate_cameras(Step& step, const Shoot& shoot, const Evidence& evidence) {
  const Time middle = step.time.begin + step.time.length() / 2;
  for (int camera = 0; camera < std::ssize(step.choices); ++camera) {
    Choice& choice = step.choices[camera];
    if (!choice.allowed) continue;
    if (evidence.rate_camera) choice.rating = evidence.rate_camera(camera, middle);
    if (!std::isfinite(choice.rating.merit)) {
      throw SystemError(fmt::format("camera {} was rated {} at {}", shoot.cameras[camera].name, choice.rating.merit,
                                    format_time(middle)));
    }
    int& best = choice.view == View::kEgo ? step.ego_camera : step.exo_camera;
    if (best < 0 || choice.rating.merit > step.choices[best].rating.merit) best = camera;
  }
}

}  // namespace

std::vector<Step> plan_steps(const Footage& footage, const std::vector<FrameRule>& rules, const Evidence& evidence,
                             Time step_length) {
  const Words words(evidence.speech, footage.rate);
  std::vector<Step> steps;
  for (const FrameSpan frames : footage.stretches) {
    const Stretch stretch = constrain(footage, frames, rules);
    const Grid grid = workable_grid(stretch, footage.rate, step_length, words);
    const Feasibility feasibility(stretch, grid);
    for (size_t i = 0; i + 1 < grid.size(); ++i) {
      Step& step = steps.emplace_back();
      step.frames = {grid[i], grid[i + 1]};
      step.time = footage.rate.times_of(step.frames);
      step.opens_stretch = i == 0;
      step.mid_word = words.is_mid_word(grid[i]);
      step.choices.reserve(footage.camera_count());
      for (int camera = 0; camera < footage.camera_count(); ++camera) {
        step.choices.push_back({.view = footage.shoot.cameras[camera].view,
                                .allowed = span_at(stretch.allowed[camera], grid[i]).has_value(),
                                .shot = feasibility.shot_from(camera, grid[i])});
      }
      rate_cameras(step, footage.shoot, evidence);
    }
  }
  return steps;
}

}  // namespace sav
