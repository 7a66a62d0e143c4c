#include "report/plot.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "report/page_template.h"

namespace sav {
namespace {

constexpr int kPanelWidth = 480;
constexpr int kHeight = 356;
constexpr double kLeft = 56, kRight = 460, kTop = 80, kBottom = 306;
constexpr double kLetterWidth = 7;
constexpr std::string_view kCentred = R"(text-anchor="middle")", kRightAligned = R"(text-anchor="end")";
/// Okabe and Ito's and then Tol's wine, which the colour-blind can tell apart.
constexpr std::array kColours{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                              "#56b4e9", "#000000", "#999999", "#882255"};

/// A range of round numbers that holds some values.
struct Axis {
  double low, high, tick;

  static Axis over(Interval<double> values) {
    const double rough = std::max(values.length(), 1e-3) / 5;
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double tick = decade * (rough > 5 * decade ? 10 : (rough > 2 * decade ? 5 : (rough > decade ? 2 : 1)));
    const double low = std::floor(values.begin / tick) * tick;
    return {low, std::max(std::ceil(values.end / tick) * tick, low + tick), tick};
  }
  [[nodiscard]] int ticks() const { return static_cast<int>(std::lround((high - low) / tick)); }
  [[nodiscard]] double share(double value) const { return (value - low) / (high - low); }
};

std::string label(double x, double y, std::string_view text, std::string_view attributes = "") {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)", x, y, attributes, escape_html(text));
}

/// Where each series' name begins.
std::vector<PlotPoint> lay_out_legend(const Plot& plot) {
  std::vector<PlotPoint> places;
  PlotPoint next{kLeft, 48};
  for (const PlotSeries& series : plot.series) {
    const double width = kLetterWidth * series.name.size();
    if (next.x + width > kRight) next = {kLeft, next.y + 17};
    places.push_back(next);
    next.x += width + 18;
  }
  return places;
}

class Panel {
 public:
  Panel(const Plot& plot, Interval<double> xs, Interval<double> ys)
      : plot_(plot),
        x_(plot.categories.empty() ? Axis::over(xs) : Axis{-0.5, plot.categories.size() - 0.5, 1}),
        y_(Axis::over(ys)),
        names_(lay_out_legend(plot)),
        top_(std::max(kTop, names_.back().y + 15)) {}

  [[nodiscard]] std::string draw() const {
    std::string svg = grid() + legend() + label(kRight, 26, plot_.remark, kRightAligned);
    if (plot_.mark_x) {
      svg += fmt::format(R"(<path d="M{:.1f} {}V{}" stroke="#71717a" stroke-dasharray="4 3"/>)", x_of(*plot_.mark_x),
                         top_, kBottom);
    }
    for (size_t i = plot_.series.size(); i-- > 0;) svg += series(i);  // The first lies on top.
    return svg;
  }

 private:
  [[nodiscard]] double x_of(double value) const { return std::lerp(kLeft, kRight, x_.share(value)); }
  [[nodiscard]] double y_of(double value) const { return std::lerp(kBottom, top_, y_.share(value)); }

  [[nodiscard]] std::string grid() const {
    std::string svg = label((kLeft + kRight) / 2, kBottom + 40, plot_.x_label, kCentred);
    for (int i = 0; i <= y_.ticks(); ++i) {
      const double value = y_.low + i * y_.tick;
      svg += fmt::format(R"(<path d="M{} {:.1f}H{}" stroke="#e4e4e7"/>)", kLeft, y_of(value), kRight);
      svg += label(kLeft - 8, y_of(value) + 4, fmt::format("{:g}", value), kRightAligned);
    }
    for (int i = 0; plot_.categories.empty() && i <= x_.ticks(); ++i) {
      svg += label(x_of(x_.low + i * x_.tick), kBottom + 18, fmt::format("{:.8g}", x_.low + i * x_.tick), kCentred);
    }
    const bool in_two_rows = plot_.categories.size() > 4;
    for (size_t i = 0; i < plot_.categories.size(); ++i) {
      svg += label(x_of(i), kBottom + (in_two_rows && i % 2 == 1 ? 34 : 18), plot_.categories[i], kCentred);
    }
    return svg;
  }

  [[nodiscard]] std::string legend() const {
    std::string svg;
    for (size_t i = 0; i < plot_.series.size(); ++i) {
      svg += label(names_[i].x, names_[i].y, plot_.series[i].name,
                   fmt::format(R"(fill="{}" font-weight="600")", kColours[i % kColours.size()]));
    }
    return svg;
  }

  [[nodiscard]] std::string series(size_t index) const {
    const PlotSeries& drawn = plot_.series[index];
    const char* const colour = kColours[index % kColours.size()];
    // Side by side within a category, so that whiskers do not hide each other.
    const double shift = plot_.categories.empty() ? 0 : 12 * (index - (plot_.series.size() - 1) / 2.0);
    std::string svg, corners;
    for (const PlotPoint& point : drawn.points) {
      const double x = x_of(point.x) + shift;
      corners += fmt::format("{:.1f},{:.1f} ", x, y_of(point.y));
      if (drawn.dots)
        svg += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="4" fill="{}"/>)", x, y_of(point.y), colour);
      if (!point.whisker) continue;
      svg += fmt::format(R"(<path d="M{:.1f} {:.1f}V{:.1f}" stroke="{}" stroke-width="1.5"/>)", x,
                         y_of(point.whisker->begin), y_of(point.whisker->end), colour);
    }
    if (drawn.line)
      svg += fmt::format(R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="2"/>)", corners, colour);
    return svg;
  }

  const Plot& plot_;
  Axis x_, y_;
  std::vector<PlotPoint> names_;
  double top_;
};

std::string draw(const Plot& plot) {
  constexpr Interval<double> kNothing{std::numeric_limits<double>::infinity(),
                                      -std::numeric_limits<double>::infinity()};
  Interval<double> xs = plot.x_range.value_or(kNothing), ys = plot.y_range.value_or(kNothing);
  const auto widen = [](Interval<double>& range, double value) {
    range = {std::min(range.begin, value), std::max(range.end, value)};
  };
  bool has_points = false;
  for (const PlotSeries& series : plot.series) {
    for (const PlotPoint& point : series.points) {
      has_points = true;
      const Interval<double> reach = point.whisker.value_or(Interval<double>{point.y, point.y});
      widen(xs, point.x);
      for (const double y : {point.y, reach.begin, reach.end}) widen(ys, y);
    }
  }
  return label(kLeft, 26, plot.title, R"(font-size="15" font-weight="600" fill="#18181b")") +
         (has_points ? Panel(plot, xs, ys).draw() : label(kLeft, kTop, plot.when_empty));
}

}  // namespace

std::string to_svg(const std::vector<Plot>& plots) {
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" )"
      R"(font-size="12" fill="#52525b"><rect width="{0}" height="{1}" fill="white"/>)",
      plots.size() * kPanelWidth, kHeight);
  for (size_t i = 0; i < plots.size(); ++i) {
    svg += fmt::format(R"svg(<g transform="translate({})">{}</g>)svg", i * kPanelWidth, draw(plots[i]));
  }
  return svg + "</svg>\n";
}

}  // namespace sav
