#include "media/shots/blend_finder.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include <opencv2/imgproc.hpp>

namespace sav {
namespace {

using namespace std::chrono_literals;

/// Half of each window that is tried, in milliseconds.
constexpr std::array kReaches{67, 133, 200, 300, 450, 650, 1000};
constexpr double kLeastScore = 2;

cv::Mat halved(const cv::Mat& picture) {
  cv::Mat half;
  cv::resize(picture, half, picture.size() / 2, 0, 0, cv::INTER_AREA);
  return half;
}

double squared_distance(const cv::Mat& a, const cv::Mat& b) { return cv::norm(a, b, cv::NORM_L2SQR); }

/// The mean squared difference between neighbouring pixels.
double detail(const cv::Mat& luma) {
  return (squared_distance(luma.colRange(1, luma.cols), luma.colRange(0, luma.cols - 1)) +
          squared_distance(luma.rowRange(1, luma.rows), luma.rowRange(0, luma.rows - 1))) /
         (2.0 * static_cast<double>(luma.total()));
}

/// 0 if the middle picture has lost as much detail as the mean of the other two has, and 1 if it has lost none.
double detail_kept(const std::array<cv::Mat, 3>& pictures) {
  std::array<cv::Mat, 3> luma;
  for (size_t i = 0; i < luma.size(); ++i) {
    cv::cvtColor(pictures[i], luma[i], cv::COLOR_BGRA2GRAY);
    luma[i].convertTo(luma[i], CV_32F);
  }
  return 1 - 2 * (detail(luma[0]) + detail(luma[2]) - 2 * detail(luma[1])) / (detail(luma[0] - luma[2]) + 0.01);
}

/// For each block of 8 x 6 pixels, the mean absolute difference from its best match nearby in `other`: what motion
/// does not explain.
cv::Mat unexplained(const cv::Mat& picture, const cv::Mat& other) {
  constexpr int kBlockBytes = 8 * 4, kBlockRows = 6, kAcross = 5, kDown = 3;
  cv::Mat padded, least(3, 4, CV_32S, cv::Scalar(INT_MAX));
  cv::copyMakeBorder(other, padded, kDown, kDown, kAcross, kAcross, cv::BORDER_REPLICATE);
  for (int block = 0; block < static_cast<int>(least.total()); ++block) {
    const int top = block / least.cols * kBlockRows, left = block % least.cols * 8;
    for (int down = 0; down <= 2 * kDown; ++down) {
      for (int across = 0; across <= 2 * kAcross; ++across) {
        int sum = 0;
        for (int row = top; row < top + kBlockRows; ++row) {
          const uint8_t *const ours = picture.ptr(row, left), *const theirs = padded.ptr(row + down, left + across);
          for (int i = 0; i < kBlockBytes; ++i) sum += std::abs(ours[i] - theirs[i]);
        }
        least.at<int>(block) = std::min(least.at<int>(block), sum);
      }
    }
  }
  least.convertTo(least, CV_32F, 1.0 / (8 * kBlockRows * 3));
  return least;
}

}  // namespace

BlendFinder::Frame BlendFinder::describe(const cv::Mat& picture, Time time) {
  Frame frame{.time = time, .fine = halved(picture)};
  frame.pixels = halved(frame.fine);
  const cv::Mat coarse = halved(frame.pixels);
  cv::subtract(coarse, cv::mean(coarse), frame.colours, cv::noArray(), CV_32F);
  frame.colours *= 1 / std::sqrt(3.0 * static_cast<double>(coarse.total()));
  frame.contrast = cv::norm(frame.colours, cv::NORM_L2SQR);
  return frame;
}

bool BlendFinder::add(const cv::Mat& picture, Time time) {
  Frame frame = describe(picture, time);
  if (!recent_.empty()) frame.step = squared_distance(frame.colours, recent_.back().colours);
  recent_.push_back(std::move(frame));
  while (recent_.size() > 3 && time - recent_[1].time > 2ms * kReaches.back() + 100ms) recent_.pop_front();

  const size_t last = recent_.size() - 1, known = blends_.size();
  if (last < 2) return false;
  const Time period = std::max((time - recent_.front().time) / static_cast<int64_t>(last), Time(1));
  size_t tried = 0;
  for (const int reach_ms : kReaches) {
    const size_t reach = std::max<int64_t>(1, (reach_ms * 1ms + period / 2) / period);
    if (reach == std::exchange(tried, reach) || 2 * reach > last) continue;
    const size_t first = last - 2 * reach;
    if (const double sure = score(first); sure >= kLeastScore) {
      blends_.push_back({recent_[last - reach].time, (time - recent_[first].time) / 2, cut_within(first), sure});
    }
  }
  return blends_.size() > known;
}

/// The log-odds that the frames from `first` to the newest are a blend. docs/pseudolabel.md says how it was fitted.
double BlendFinder::score(size_t first) const {
  constexpr double kNone = -100;
  const Frame &from = recent_[first], &middle = recent_[(first + recent_.size() - 1) / 2], &to = recent_.back();
  const double change = squared_distance(from.colours, to.colours);
  if (change < 100 || change < 0.08 * (from.contrast + to.contrast)) return kNone;

  // How far the middle frame has come along the line between the ends, and how far it lies off that line.
  const double gone = squared_distance(from.colours, middle.colours);
  const double progress = (gone - squared_distance(middle.colours, to.colours) + change) / (2 * change);
  const double residual = std::max(gone / change - progress * progress, 0.0);
  if (std::abs(progress - 0.5) > 0.25 || residual > 0.3) return kNone;
  const double kept = detail_kept({from.fine, middle.fine, to.fine});
  if (kept > 1) return kNone;
  // A logo or a caption that fades in changes only a few blocks.
  const cv::Mat between_ends = unexplained(from.pixels, to.pixels);
  if (cv::countNonZero(between_ends > 8) < 4) return kNone;
  double greatest_step = 0;
  for (size_t i = first + 1; i < recent_.size(); ++i) greatest_step = std::max(greatest_step, recent_[i].step);

  // A fast pan blurs too, but there a frame is its neighbours moved.
  const double difference = cv::norm(from.pixels, to.pixels, cv::NORM_L1) / (3.0 * from.pixels.total());
  const cv::Mat from_either = cv::min(unexplained(middle.pixels, from.pixels), unexplained(middle.pixels, to.pixels));
  return -14.17 - 10.97 * std::max(kept, 0.0) - 12.65 * residual - 2.3 * std::log(greatest_step / change + 0.02) +
         15.76 * cv::mean(from_either)[0] / (difference + 0.5) + 2.49 * std::log1p(cv::mean(between_ends)[0]);
}

Time BlendFinder::cut_within(size_t first) const {
  const size_t last = recent_.size() - 1, middle = (first + last) / 2;
  const double blank = 0.02 * std::max(recent_[first].contrast, recent_[last].contrast);
  for (size_t away = 0; middle + away <= last; ++away) {
    for (const size_t i : {middle + away, middle - away}) {
      if (recent_[i].contrast < blank) return recent_[i].time;
    }
  }
  return recent_[middle].time;
}

std::vector<Time> BlendFinder::added_to(const std::vector<Time>& cuts, Time min_shot) const {
  if (blends_.empty()) return cuts;
  std::vector<Blend> blends = blends_;
  std::ranges::stable_sort(blends, std::greater{}, &Blend::score);
  std::set<Time> all(cuts.begin(), cuts.end());
  std::map<Time, Time> reach_by_middle;  // Of the windows that stand for a blend; many others overlap each.
  const auto holds_cut = [&](TimeSpan span) { return all.lower_bound(span.begin) != all.upper_bound(span.end); };
  for (const Blend& blend : blends) {
    constexpr Time kGap = 400ms, kFar = 2s;
    const bool is_known =
        std::any_of(reach_by_middle.lower_bound(blend.middle - kFar), reach_by_middle.upper_bound(blend.middle + kFar),
                    [&](const auto& known) {
                      return abs(known.first - blend.middle) <= std::max(known.second, blend.reach) + kGap;
                    });
    if (is_known) continue;
    reach_by_middle.emplace(blend.middle, blend.reach);
    if (blend.cut < min_shot || blend.cut > recent_.back().time - min_shot) continue;
    const Time reach = blend.reach + min_shot;
    if (!holds_cut({blend.middle - reach, blend.middle + reach})) all.insert(blend.cut);
  }
  return {all.begin(), all.end()};
}

}  // namespace sav
