#include "cues/subject_cues.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "nn/values.h"

namespace sav {
namespace {

/// Shares of the picture, under which a place means nothing.
constexpr float kLeastHead = 0.002F, kLeastHands = 0.0015F;

Crop box_of(const Place& place, int rotation) {
  // Stray patches widen the spread, but hardly add to the area.
  const double most = 2.2 * std::sqrt(place.area), least = 0.06;
  const double width = std::max(std::min<double>(place.width, most), least),
               height = std::max(std::min<double>(place.height, most), least);
  Crop box{place.x - width / 2, place.y - height / 2, width, height};
  for (; rotation > 0; rotation -= 90) box = {1 - box.y - box.height, box.x, box.height, box.width};
  return box;
}

/// Someone faces the camera, stays in one place, and does nothing with their hands. From the side, work can be hidden.
bool stands_idle(const People& before, const People& now) {
  const float walked = std::hypot(now.person.x - before.person.x, now.person.y - before.person.y);
  return now.body > 0.8F && now.front > 0.85F && now.work < 0.1F && walked < 0.03F;
}

}  // namespace

Subjects subjects_at(const ShootCues& cues, int camera, Time time, double step) {
  const People& people = cues.at(camera, time).people;
  const int rotation = cues.shoot().cameras[camera].rotation;
  Subjects subjects{.hands_share = std::lerp(0.2 + 0.3 * step * people.work, 0.8, people.close_up)};
  if (people.head.area > kLeastHead && people.body > 0.3F) subjects.face = box_of(people.head, rotation);
  // A hand that rests at the edge of a close-up must not draw the crop off the work.
  const bool is_resting = people.close_up > 0.5F && people.work < 0.5F && std::abs(people.hands.x - 0.5F) > 0.3F;
  if (people.hands.area > kLeastHands && !is_resting) subjects.hands = box_of(people.hands, rotation);
  // A far figure has too small a head to find.
  if (!subjects.face && people.body > 0.5F && people.person.area > kLeastHead)
    subjects.face = box_of(people.person, rotation);
  return subjects;
}

Activity find_activity(const AnalyzedShoot& analyzed) {
  // The change of one patch's luma in half a second. Noise and flicker stay under this.
  constexpr float kLeastChange = 0.015F;
  std::vector<TimeSpan> moving, working;
  for (size_t camera = 0; camera < analyzed.frames.size(); ++camera) {
    for (size_t index = 0; const Clip& clip : analyzed.shoot.cameras[camera].clips) {
      const std::vector<float> changes = to_values(analyzed.frames[camera][index].activity);
      const ClipCues& cues = analyzed.cues[camera][index++];
      for (int64_t i = 1; i < std::ssize(changes); ++i) {
        if (changes[i] < kLeastChange) continue;
        // The last sample stands for the rest of the clip too.
        const Time end = i + 1 == std::ssize(changes) ? clip.media.duration : analyzed.rate.time_of(i);
        const TimeSpan span = clip.span().overlap({clip.to_shoot(analyzed.rate.time_of(i - 1)), clip.to_shoot(end)});
        moving.push_back(span);
        if (!stands_idle(cues[i - 1].people, cues[i].people)) working.push_back(span);
      }
    }
  }
  return {union_of(std::move(moving)), union_of(std::move(working))};
}

}  // namespace sav
