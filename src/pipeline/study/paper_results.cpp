#include "pipeline/study/paper_results.h"

#include <map>

namespace sav {

// From Tables 1 to 6 of the paper's first version. Its Figures 3 and 4 state no numbers.
std::optional<MetricTriple> paper_result(const std::string& run, bool on_takes) {
  static const std::map<std::string, MetricTriple> howto100m{
      {"all-ego", {50.0, 50.0, 50.0}},        {"all-exo", {50.0, 50.0, 50.0}},
      {"random", {52.0, 52.0, 51.0}},         {"last-frame", {42.3, 42.3, 53.4}},
      {"retrieval-f", {53.0, 53.0, 52.7}},    {"retrieval-n", {52.3, 52.3, 51.8}},
      {"retrieval-next", {52.6, 52.6, 53.2}}, {"detector", {59.4, 63.8, 60.5}},
      {"only-n", {53.5, 54.4, 52.3}},         {"only-next", {55.4, 57.8, 56.2}},
      {"only-f", {53.3, 54.5, 54.7}},         {"only-f-next", {55.5, 60.1, 58.1}},
      {"only-n-next", {57.5, 59.3, 56.6}},    {"only-f-n", {56.0, 60.9, 57.4}},
      {"labels-by-clip", {51.5, 51.9, 52.3}}, {"frames-2s", {59.4, 63.1, 59.6}},
      {"frames-4s", {59.0, 63.4, 60.2}},      {"frames-16s", {55.4, 59.1, 57.0}},
      {"frames-32s", {52.8, 55.0, 53.6}},     {"narration-2s", {56.1, 55.9, 56.2}},
      {"narration-4s", {52.4, 53.9, 53.4}},   {"narration-8s", {55.5, 60.2, 58.0}},
      {"narration-16s", {56.1, 60.2, 58.0}},
  };
  static const std::map<std::string, MetricTriple> egoexo4d{
      {"all-ego", {50.0, 50.0, 50.0}},        {"all-exo", {50.0, 50.0, 50.0}},
      {"random", {49.3, 49.3, 49.7}},         {"last-frame", {50.0, 50.0, 50.0}},
      {"retrieval-f", {52.1, 52.1, 53.4}},    {"retrieval-n", {51.8, 51.8, 50.7}},
      {"retrieval-next", {52.0, 52.0, 52.5}}, {"clip-viewselect", {52.5, 52.2, 53.4}},
      {"detector", {51.2, 56.4, 55.4}},       {"only-n", {50.0, 48.7, 49.0}},
      {"only-next", {49.8, 49.8, 50.0}},      {"only-f", {51.0, 53.4, 53.2}},
      {"only-f-next", {52.1, 54.2, 52.6}},    {"only-n-next", {50.0, 53.0, 52.6}},
      {"only-f-n", {51.8, 54.9, 54.2}},       {"selector-from-scratch", {50.1, 51.6, 51.3}},
      {"selector", {54.0, 57.3, 56.0}},
  };
  const std::map<std::string, MetricTriple>& results = on_takes ? egoexo4d : howto100m;
  return results.contains(run) ? std::optional(results.at(run)) : std::nullopt;
}

}  // namespace sav
