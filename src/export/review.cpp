#include "export/review.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <functional>
#include <thread>

#include <spdlog/spdlog.h>

#include "core/file_kinds.h"
#include "core/hash.h"
#include "core/interrupt.h"
#include "core/output_set.h"
#include "core/progress.h"
#include "core/workers.h"
#include "export/render_plan.h"
#include "media/render/proxy.h"
#include "timeline/events.h"
#include "timeline/geometry.h"

namespace sav {
namespace {

/// Part of every proxy's name. Raise it when the same plan gives another file.
constexpr int kRecipeVersion = 2;
constexpr size_t kNameDigits = 16;
constexpr double kLongSide = 640;
/// Each open decoder holds its reference frames and a frame for each of its threads.
constexpr int kMaxJobsAtOnce = 6;
constexpr int kMaxThreadsPerJob = 4;

void append_shot(Edit& edit, int camera, FrameSpan frames) {
  edit.shots.push_back({camera, frames, {edit.frame_count(), edit.frame_count() + frames.length()}});
}

/// An edit that shows, once and in order, every frame in which one of `cameras` rolls.
Edit all_footage(const Edit& edit, Interval<int> cameras) {
  std::vector<Shot> takes;
  for (int camera = cameras.begin; camera < cameras.end; ++camera) {
    for (const FrameSpan span : rolling_frames(edit.shoot.cameras[camera], edit.rate)) takes.push_back({camera, span});
  }
  std::ranges::sort(takes, {}, [](const Shot& take) { return take.shoot.begin; });
  Edit whole{.shoot = edit.shoot, .rate = edit.rate, .width = edit.width, .height = edit.height};
  for (Shot& take : takes) {
    if (!whole.shots.empty()) take.shoot.begin = std::max(take.shoot.begin, whole.shots.back().shoot.end);
    if (!take.shoot.empty()) append_shot(whole, take.camera, take.shoot);
  }
  return whole;
}

std::vector<FrameSpan> shoot_spans(const Edit& edit) {
  std::vector<FrameSpan> spans;
  for (const Shot& run : unbroken_runs(edit)) spans.push_back(run.shoot);
  return spans;
}

/// In the camera's own shape, so that the page can crop it for an edit of any shape. If its files differ, the longest
/// decides.
RenderPlan picture_plan(const Edit& footage) {
  RenderPlan plan = render_plan(footage);
  const RenderPiece& longest =
      *std::ranges::max_element(plan.picture, {}, [](const RenderPiece& piece) { return piece.media.duration; });
  const ImageSize size = rotated_size(longest.media.video.value(), longest.framing.rotation);
  const double zoom = std::min(1.0, kLongSide / std::max(size.width, size.height));
  const auto side = [&](int length) { return static_cast<int>(std::ceil(length * zoom - 1e-6)); };
  plan.size = {side(size.width), side(size.height)};
  return plan;
}

std::string recipe_of(const RenderPiece& piece) {
  return fmt::format("{} {} {}", piece.finished.begin, piece.finished.end, piece.framing.rotation);
}

std::string recipe_of(const SoundPiece& piece) {
  return fmt::format("{} {} {} {} {}", piece.span.begin.count(), piece.span.end.count(), piece.track.stream,
                     piece.track.channel.value_or(-1), piece.gain_db);
}

/// `settings` is whatever else decides the file's content.
template <class Piece>
std::string name_for(const std::vector<Piece>& pieces, FrameRate rate, const std::string& settings) {
  std::string recipe = fmt::format("{} {}/{} {}", kRecipeVersion, rate.num, rate.den, settings);
  for (const Piece& piece : pieces) {
    const fs::path& path = piece.media.path;
    require_file(path);
    recipe +=
        fmt::format("\n{} {} {} {} {}", path.string(), fs::file_size(path),
                    fs::last_write_time(path).time_since_epoch().count(), piece.source_begin.count(), recipe_of(piece));
  }
  return hash_bytes(recipe).substr(0, kNameDigits);
}

/// Plans the proxies that are missing, then makes them side by side.
class ProxyMaker {
 public:
  ProxyMaker(const fs::path& folder, const Stage& stage) : folder_(folder / kProxyFolder), stage_(stage) {}
  ProxyMaker(const ProxyMaker&) = delete;
  ProxyMaker& operator=(const ProxyMaker&) = delete;

  /// After a failure, takes away a folder that would be left empty.
  ~ProxyMaker() {
    if (finished_) return;
    std::error_code ignored;
    for (const StagedFile* file : staged_) fs::remove(file->staging_path(), ignored);
    if (!staged_.empty()) fs::remove(folder_, ignored);
  }

  Proxy plan_angle(const Edit& footage) {
    if (footage.shots.empty()) return {};
    const RenderPlan plan = picture_plan(footage);
    const std::string settings = fmt::format("{}x{}", plan.size.width, plan.size.height);
    const std::string name = fmt::format("angle-{}.mp4", name_for(plan.picture, plan.rate, settings));
    if (is_missing(name)) {
      add_job(footage, [this, plan, out = stage(name).staging_path()](const FrameDone& frame_done) {
        render_picture_proxy(plan, decoder_threads_, out, frame_done);
      });
    }
    return {fmt::format("{}/{}", kProxyFolder, name), shoot_spans(footage)};
  }

  /// `waveform` is filled by the time that finish() returns.
  Proxy plan_sound(const Edit& footage, std::string& waveform) {
    const RenderPlan plan = render_plan(footage);
    if (plan.sound.empty()) return {};
    const std::string settings = std::to_string(footage.frame_count());
    const std::string stem = "sound-" + name_for(plan.sound, plan.rate, settings);
    const std::string name = stem + ".m4a";
    const std::string peaks_name = stem + ".peaks";
    // One pass gives both. Where only one is missing, the other is staged as scratch and dropped.
    if (is_missing(name) || is_missing(peaks_name)) {
      StagedFile* const sound = is_missing(name) ? &stage(name) : nullptr;
      StagedFile* const peaks = is_missing(peaks_name) ? &stage(peaks_name) : nullptr;
      add_job(footage, [plan, sound, peaks, &waveform, path = folder_ / name](const FrameDone& frame_done) {
        const StagedFile scratch(path);
        waveform = to_waveform(render_sound_proxy(plan, (sound ? *sound : scratch).staging_path(), frame_done));
        if (peaks) peaks->append(waveform);
      });
    } else {
      waveform = MappedFile(folder_ / peaks_name).bytes();
    }
    return {fmt::format("{}/{}", kProxyFolder, name), shoot_spans(footage)};
  }

  void finish() {
    if (!jobs_.empty()) run_jobs();
    finished_ = true;
  }

 private:
  using Job = std::function<void(const FrameDone&)>;

  [[nodiscard]] bool is_missing(const std::string& name) const {
    const fs::path path = folder_ / name;
    std::error_code absent;
    if (fs::is_regular_file(path, absent) && !fs::is_empty(path, absent)) return false;
    return std::ranges::find(staged_, path, &StagedFile::destination) == staged_.end();
  }

  StagedFile& stage(const std::string& name) { return *staged_.emplace_back(&stage_(folder_ / name)); }

  void add_job(const Edit& footage, Job job) {
    jobs_.push_back(std::move(job));
    frames_ += footage.frame_count();
  }

  void run_jobs() {
    spdlog::info("Making proxies in {}; later pages of this shoot reuse them", folder_.string());
    const int cores = std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
    const int at_once = std::min(static_cast<int>(jobs_.size()), std::min(2 * cores, kMaxJobsAtOnce));
    decoder_threads_ = std::clamp((cores + at_once - 1) / at_once, 1, kMaxThreadsPerJob);
    Progress progress("Making proxies", frames_, RunStep::kProxies);
    std::atomic<size_t> next = 0;
    std::atomic<bool> failed = false;
    const FrameDone frame_done = [&] {
      if (failed) throw Interrupted();
      progress.advance();
    };
    const auto work = [&] {
      for (size_t i = next++; i < jobs_.size(); i = next++) jobs_[i](frame_done);
    };
    Workers(at_once, work, [&] { failed = true; }).finish();
  }

  fs::path folder_;
  const Stage& stage_;
  std::vector<StagedFile*> staged_;
  std::vector<Job> jobs_;
  int64_t frames_ = 0;
  int decoder_threads_ = 1;
  bool finished_ = false;
};

/// Stages the proxies that a page in `folder` needs and that are not there yet. They hold all of the shoot's footage,
/// and are named after what they are made from, so every edit of the shoot shares them.
ReviewMedia stage_proxies(const Edit& edit, const fs::path& folder, const Stage& stage) {
  const int cameras = static_cast<int>(edit.shoot.cameras.size());
  ProxyMaker maker(folder, stage);
  ReviewMedia media;
  media.angles.reserve(cameras);
  for (int camera = 0; camera < cameras; ++camera) {
    media.angles.push_back(maker.plan_angle(all_footage(edit, {camera, camera + 1})));
  }
  media.sound = maker.plan_sound(all_footage(edit, {0, cameras}), media.waveform);
  maker.finish();
  return media;
}

}  // namespace

void write_review(const Edit& edit, const Dialect& dialect, const fs::path& path, const Stage& stage) {
  validate(edit);  // Refuses a bad edit before the slow work.
  const ReviewMedia media = stage_proxies(edit, path.parent_path(), stage);
  stage(path).append(review_page_html(edit, media, dialect.mark_below));
}

ReviewMedia make_proxies(const Edit& edit, const fs::path& folder) {
  OutputSet files({}, /*force=*/false, OutputSet::Writes::kVideoToo);
  ReviewMedia media = stage_proxies(
      edit, folder, [&](const fs::path& path) -> StagedFile& { return files.stage(path, IfExists::kShared); });
  files.commit();
  return media;
}

}  // namespace sav
