#pragma once

#include <span>
#include <string>
#include <vector>

#include "sav/time.h"
#include "sav/view.h"

namespace sav {

struct PastShot {
  int camera = 0;
  TimeSpan span;  ///< On the shoot's clock.
  bool operator==(const PastShot&) const = default;
};

/// Should the moment that begins at `time` be shown by `ego_camera` rather than by `exo_camera`?
struct Query {
  Time time{};
  std::vector<PastShot> history;  ///< Oldest first, trimmed to the scorer's memory() before `time`.
  int ego_camera = -1, exo_camera = -1;
  bool operator==(const Query&) const = default;
};

/// Chooses between the two views. Every model and baseline sits behind this interface.
class Scorer {
 public:
  virtual ~Scorer() = default;

  /// How far back the cameras already chosen matter; 0 if they do not.
  [[nodiscard]] virtual Time memory() const = 0;

  /// P(ego) for each query.
  virtual std::vector<float> score(std::span<const Query> queries) = 0;

  /// A few words on why `shown` suits this moment, for a shot's reason; empty if there is nothing to say.
  [[nodiscard]] virtual std::string explain(const Query& /*query*/, View /*shown*/) const { return {}; }
};

}  // namespace sav
