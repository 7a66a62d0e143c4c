#include "director/steps.h"

namespace sav {

std::vector<Step> plan_steps(const Coverage& coverage, const std::vector<FrameRule>& rules, const Rhythm& rhythm,
                             Time step_length) {
  std::vector<Step> steps;
  for (const FrameSpan frames : coverage.stretches) {
    const Stretch stretch = constrain(coverage, frames, rules);
    const Grid grid = workable_grid(stretch, coverage.rate, step_length, rhythm);
    const Feasibility feasibility(stretch, grid);
    for (size_t i = 0; i + 1 < grid.size(); ++i) {
      Step& step = steps.emplace_back();
      step.frames = {grid[i], grid[i + 1]};
      step.time = coverage.rate.times_of(step.frames);
      step.opens_stretch = i == 0;
      step.mid_word = rhythm.is_mid_word(grid[i]);
      step.on_beat = span_at(rhythm.beats(), grid[i]).has_value();
      for (int camera = 0; camera < coverage.camera_count(); ++camera) {
        if (span_at(stretch.allowed[camera], grid[i])) step.cameras.push_back(camera);
        step.shots.push_back(feasibility.shot_from(camera, grid[i]));
      }
    }
  }
  return steps;
}

}  // namespace sav
