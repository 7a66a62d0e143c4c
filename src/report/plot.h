#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sav/time.h"

namespace sav {

struct PlotPoint {
  double x = 0, y = 0;
  std::optional<Interval<double>> whisker;
};

struct PlotSeries {
  std::string name;
  std::vector<PlotPoint> points;
  bool line = true;
  bool dots = false;
};

struct Plot {
  std::string title, x_label;
  std::vector<PlotSeries> series;                    ///< Each position has its colour.
  std::vector<std::string> categories;               ///< If any, x is an index into these.
  std::optional<Interval<double>> x_range, y_range;  ///< What each axis spans at least.
  std::optional<double> mark_x;                      ///< Gets a dashed line.
  std::string remark;
  std::string when_empty = "Undefined: the samples lack a view or a switch.";
};

/// An SVG of the plots side by side.
std::string to_svg(const std::vector<Plot>& plots);

}  // namespace sav
