#include "commands/select/framer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <spdlog/spdlog.h>

#include "core/fail.h"
#include "media/picture/image_circle.h"
#include "timeline/camera_names.h"
#include "timeline/geometry.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using Subject = Angle::Subject;

/// A smaller change of size looks like a mistake, and a larger one leaves no room to move.
constexpr double kLeastZoom = 1.25, kMostZoom = 1.7;
/// A punch-in is enlarged by no more than this, unless it still has the lines of full HD.
constexpr double kMostEnlargement = 4.0 / 3, kEnoughLines = 1080;

bool is_same_shape(ImageSize a, ImageSize b) {
  return std::abs(std::log(1.0 * a.width * b.height / (a.height * b.width))) < 0.01;
}

/// The largest crop of the frame's shape that shows no black border.
CropRoom filling_room(ImageSize picture, ImageSize frame, std::optional<double> circle) {
  const Crop fill = visible_part({}, picture, frame);
  if (!circle) return {fill.width, fill.height, {}};
  const double diagonal = *circle * std::hypot(picture.width, picture.height);
  const double shrink = std::min(1.0, diagonal / std::hypot(fill.width * picture.width, fill.height * picture.height));
  const double width = fill.width * shrink, height = fill.height * shrink;
  return {width, height, {(1 - width) / 2, (1 - height) / 2, width, height}};
}

/// Four decimals keep the edit file readable.
Crop rounded(Crop crop) {
  const auto round = [](double share) { return std::round(1e4 * share) / 1e4; };
  return {round(crop.x), round(crop.y), round(crop.width), round(crop.height)};
}

}  // namespace

void apply_framing_options(const FramingOptions& options, const EditFormat& format, Edit& edit) {
  const Camera& lead = edit.shoot.cameras[find_camera(edit.shoot, format.camera->name, "`rotations`")];
  const ImageSize earlier{edit.width, edit.height};
  const bool has_lead_size = earlier == rotated_size(*format.video, lead.rotation);
  for (const auto& [name, degrees] : options.rotations) {
    if (degrees % 90 != 0)
      fail("`rotations` {}={} is no quarter turn; use 90, 180 or 270 degrees, clockwise", name, degrees);
    const int camera = find_camera(edit.shoot, name, "`rotations`"), rotation = (degrees % 360 + 360) % 360;
    if (std::exchange(edit.shoot.cameras[camera].rotation, rotation) == rotation) continue;
    for (Shot& shot : edit.shots) {
      if (shot.camera == camera) shot.crop.reset();
    }
  }

  ImageSize size = has_lead_size ? rotated_size(*format.video, lead.rotation) : earlier;
  if (options.size) {
    constexpr int kLeastSide = 16, kMostSide = 8192;
    const auto [width, height] = *options.size;
    if (std::min(width, height) < kLeastSide || std::max(width, height) > kMostSide || width % 2 + height % 2 != 0) {
      fail("`size` {}x{} cannot be encoded; use even numbers from {} to {}, as in 1080x1920", width, height, kLeastSide,
           kMostSide);
    }
    size = {width, height};
  }
  if (!is_same_shape(size, earlier)) {
    for (Shot& shot : edit.shots) shot.crop.reset();
  }
  edit.width = size.width;
  edit.height = size.height;
}

Framer::Framer(const AnalyzedShoot& analyzed) : cues_(analyzed), limits_(analyzed.shoot.cameras.size()) {
  for (int camera = 0; camera < std::ssize(limits_); ++camera) angles_.push_back({camera});
}

Framer::Framer(const AnalyzedShoot& analyzed, std::vector<SentenceCues> sentences, const Edit& edit,
               const FramingOptions& options)
    : Framer(analyzed) {
  sentences_ = std::move(sentences);
  rate_ = edit.rate;
  const ImageSize frame{edit.width, edit.height};
  const bool has_crops = std::ranges::any_of(edit.shots, [](const Shot& shot) { return shot.crop.has_value(); });
  if (!options.size && !options.punch_in && !has_crops) return;

  for (int index = 0; index < std::ssize(limits_); ++index) {
    // An edit with crops goes on filling its frame, but not with a camera that it shows uncropped.
    const auto is_uncropped = [&](const Shot& shot) { return shot.camera == index && !shot.crop; };
    if (!options.size && !options.punch_in && std::ranges::any_of(edit.shots, is_uncropped)) continue;
    const Camera& camera = edit.shoot.cameras[index];
    const MediaInfo& media =
        std::ranges::max_element(camera.clips, {}, [](const Clip& clip) { return clip.media.duration; })->media;
    const ImageSize picture = rotated_size(media.video.value(), camera.rotation);
    const std::optional<double> circle = find_image_circle(media);
    const CropRoom room = filling_room(picture, frame, circle);
    if (circle || !is_same_shape(picture, frame)) limits_[index].whole = room;
    if (!options.punch_in) continue;

    const double lines = std::min(room.width * picture.width, room.height * picture.height);
    const double zoom =
        std::min(kMostZoom, lines / std::min(std::min(frame.width, frame.height) / kMostEnlargement, kEnoughLines));
    if (zoom < kLeastZoom) {
      spdlog::info("{} has too few pixels to punch in at {}x{}; a smaller `size` would allow it", camera.name,
                   frame.width, frame.height);
      continue;
    }
    limits_[index].punched = {room.width / zoom, room.height / zoom, room.area};
    if (camera.view == View::kExo) angles_.push_back({index, Subject::kFace});
    angles_.push_back({index, Subject::kHands});
  }
}

Subjects Framer::subjects(Angle angle, Time time) const {
  const Heard heard = heard_at(sentences_, time, cues_.weights());
  Subjects seen = subjects_at(cues_, angle.camera, time, 1 - heard.talk());
  if (angle.subject != Subject::kWhole) seen.hands_share = angle.subject == Subject::kHands ? 0.9 : 0.1;
  return seen;
}

std::optional<double> Framer::rate_crop(Angle angle, Time time) const {
  const CropRoom& room = limits_[angle.camera].punched.value();
  const People& people = cues_.at(angle.camera, time).people;
  const double talk = heard_at(sentences_, time, cues_.weights()).talk();
  const bool is_face = angle.subject == Subject::kFace;
  // A close-up has its work in the middle even when no hand is seen.
  const std::optional<double> if_unseen =
      cues_.shoot().cameras[angle.camera].view == View::kEgo ? std::optional(-0.8) : std::nullopt;
  if (is_face ? people.back > 0.5F : people.work < 0.4F) return if_unseen;

  // A crop stands still, so all that its subject does in these seconds must fit.
  double left = 1, top = 1, right = 0, bottom = 0;
  for (const Time offset : {-1s, 0s, 1s}) {
    const Subjects seen = subjects(angle, time + offset);
    const std::optional<Crop>& box = is_face ? seen.face : seen.hands;
    if (!box && offset == 0s) return if_unseen;
    if (!box) continue;
    left = std::min(left, box->x);
    top = std::min(top, box->y);
    right = std::max(right, box->x + box->width);
    bottom = std::max(bottom, box->y + box->height);
  }
  if (right - left > room.width || bottom - top > room.height) return if_unseen;
  return is_face ? std::lerp(-0.6, 0.0, talk) : std::lerp(0.0, -1.0, talk);
}

bool Framer::is_punched_in(const Shot& shot) const {
  const CropRoom whole = limits_[shot.camera].whole.value_or(CropRoom{});
  return shot.crop && std::min(shot.crop->width / whole.width, shot.crop->height / whole.height) < 0.99;
}

std::vector<Shot> Framer::frame(const Shot& shot, Subject subject, Time min_shot) const {
  const std::optional<CropRoom>& room =
      subject == Subject::kWhole ? limits_[shot.camera].whole : limits_[shot.camera].punched;
  if (!room || shot.crop) return {shot};

  // Fast shots are looked at as seldom as they are seen.
  const int64_t step = std::max<int64_t>(std::llround(rate_.nearest_frame(kCropMoment) * shot.speed), 1);
  std::vector<Subjects> moments(std::max<int64_t>(shot.shoot.length() / step, 1));
  for (int64_t i = 0; i < std::ssize(moments); ++i) {
    // Cues last from one sample to the next, so those at a moment's end are from the sample that is nearest to it.
    const int64_t end = std::min(shot.shoot.begin + (i + 1) * step, shot.shoot.end - 1);
    moments[i] = subjects({shot.camera, subject}, rate_.time_of(end));
  }
  const auto least =
      static_cast<size_t>(std::ceil(to_seconds(std::max<Time>(min_shot, 1s)) * rate_.fps() * shot.speed / step));
  std::vector<Shot> shots;
  for (const auto& [first, crop] : steady_crops(moments, *room, subject == Subject::kWhole ? least : moments.size())) {
    const int64_t begin = shot.shoot.begin + static_cast<int64_t>(first) * step;
    if (!shots.empty()) shots.back().shoot.end = begin;
    Shot& part = shots.emplace_back(shot);
    part.shoot.begin = begin;
    part.crop = rounded(crop);
  }
  return shots;
}

}  // namespace sav
