#include "report/curves.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace sav {
namespace {

using Log = std::vector<nlohmann::json>;

constexpr int kPanelWidth = 480;
constexpr int kHeight = 340;
constexpr double kLeft = 56, kRight = 460, kTop = 64, kBottom = 290;

struct Series {
  const char* key;
  const char* name;
  const char* colour;
};

/// A range of round numbers that holds some values.
struct Axis {
  double low, high, tick;

  static Axis over(double least, double most) {
    const double rough = std::max(most - least, 1e-3) / 5;
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double tick = decade * (rough > 5 * decade ? 10 : (rough > 2 * decade ? 5 : (rough > decade ? 2 : 1)));
    const double low = std::floor(least / tick) * tick;
    return {low, std::max(std::ceil(most / tick) * tick, low + tick), tick};
  }
  [[nodiscard]] int ticks() const { return static_cast<int>(std::lround((high - low) / tick)); }
  [[nodiscard]] double place(double value, double from, double to) const {
    return from + (to - from) * (value - low) / (high - low);
  }
};

std::string label(double x, double y, std::string_view text, std::string_view attributes) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" {}>{}</text>)", x, y, attributes, text);
}

std::string grid(const Axis& steps, const Axis& values) {
  std::string svg = label((kLeft + kRight) / 2, kBottom + 38, "step", R"(text-anchor="middle")");
  for (int i = 0; i <= values.ticks(); ++i) {
    const double value = values.low + i * values.tick;
    const double y = values.place(value, kBottom, kTop);
    svg += fmt::format(R"(<path d="M{} {:.1f}H{}" stroke="#e4e4e7"/>)", kLeft, y, kRight);
    svg += label(kLeft - 8, y + 4, fmt::format("{:g}", value), R"(text-anchor="end")");
  }
  for (int i = 0; i <= steps.ticks(); ++i) {
    const double x = steps.place(i * steps.tick, kLeft, kRight);
    svg += label(x, kBottom + 18, fmt::format("{:.0f}", i * steps.tick), R"(text-anchor="middle")");
  }
  return svg;
}

std::string panel(const Log& log, std::string_view title, const std::vector<Series>& all_series) {
  std::string svg = label(kLeft, 26, title, R"(font-size="15" font-weight="600" fill="#18181b")");
  double least = std::numeric_limits<double>::infinity();
  double most = -least;
  int64_t best_step = 0;
  for (const nlohmann::json& row : log) {
    if (row["best"] == true) best_step = row["step"];
    for (const Series& series : all_series) {
      least = std::min(least, row.value(series.key, least));
      most = std::max(most, row.value(series.key, most));
    }
  }
  if (least > most) return svg + label(kLeft, kTop, "Undefined: the held-out samples lack a view or a switch.", "");

  const Axis steps = Axis::over(0, std::max(log.back()["step"].get<double>(), 5.0));
  const Axis values = Axis::over(least, most);
  const double best_x = steps.place(best_step, kLeft, kRight);
  svg += grid(steps, values);
  svg += fmt::format(R"(<path d="M{:.1f} {}V{}" stroke="#71717a" stroke-dasharray="4 3"/>)", best_x, kTop, kBottom);
  svg += label(kRight, 48, fmt::format("best: step {}", best_step), R"(text-anchor="end")");
  double legend_x = kLeft;
  for (const Series& series : all_series) {
    std::string points;
    for (const nlohmann::json& row : log) {
      if (!row.contains(series.key)) continue;
      points += fmt::format("{:.1f},{:.1f} ", steps.place(row["step"], kLeft, kRight),
                            values.place(row[series.key], kBottom, kTop));
    }
    svg += fmt::format(R"(<polyline points="{}" fill="none" stroke="{}" stroke-width="2"/>)", points, series.colour);
    svg += label(legend_x, 48, series.name, fmt::format(R"(fill="{}" font-weight="600")", series.colour));
    legend_x += 80;
  }
  return svg;
}

}  // namespace

std::string plot_curves(const Log& log) {
  return fmt::format(
      R"svg(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" font-family="sans-serif" font-size="12" )svg"
      R"svg(fill="#52525b"><rect width="{0}" height="{1}" fill="white"/>{2}<g transform="translate({3})">{4}</g></svg>)svg"
      "\n",
      2 * kPanelWidth, kHeight,
      panel(log, "Loss", {{"loss", "training", "#0072b2"}, {"validation_loss", "held out", "#d55e00"}}), kPanelWidth,
      panel(log, "Held-out scores, balanced (%)",
            {{"auc", "AUC", "#0072b2"}, {"accuracy", "accuracy", "#d55e00"}, {"ap", "AP", "#009e73"}}));
}

}  // namespace sav
