#pragma once

#include <span>
#include <string>
#include <vector>

#include "timeline/showing.h"

namespace sav {

/// Asks how good each of `cameras` would be on screen during `span`.
struct Query {
  TimeSpan span;
  std::span<const int> cameras;  ///< Those that are allowed, in ascending order.
  std::vector<Showing> history;  ///< Oldest first, trimmed to the scorer's memory() before the span.
  double close_up_bias = 0;      ///< As in Rules.
};

struct CameraScore {
  double value = 0;       ///< A log-probability. The director counts it once for each second on screen.
  double confidence = 1;  ///< That this is the right camera, 0-1.
  std::string reason;     ///< A few words on why it should be shown. Empty if another camera is better.
  /// A shot takes its reason from the kind that lasts longest in it, or from the lowest among equals. 0 or more.
  int reason_kind = 0;
  bool is_good = false;  ///< Whether it is worth cutting to for variety, even if another camera is better.
};

/// All that the director knows of the pictures and the words. scoring/scorer_factory.h makes them.
class Scorer {
 public:
  virtual ~Scorer() = default;

  /// How far back the cameras already chosen matter; 0 if they do not.
  [[nodiscard]] virtual Time memory() const = 0;
  /// For each query, a score for each of its cameras.
  virtual std::vector<std::vector<CameraScore>> score(std::span<const Query> queries) = 0;
};

}  // namespace sav
