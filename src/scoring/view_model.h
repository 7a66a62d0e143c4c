#pragma once

#include <span>
#include <string>
#include <vector>

#include "samples/view_query.h"
#include "sav/view.h"

namespace sav {

/// Chooses between a close-up and a wide view, as the starter, the paper's model and its baselines all do.
class ViewModel {
 public:
  virtual ~ViewModel() = default;

  /// How far back the cameras already chosen matter; 0 if they do not.
  [[nodiscard]] virtual Time memory() const = 0;
  virtual std::vector<float> p_ego(std::span<const ViewQuery> queries) = 0;
  /// A few words on why `shown` suits this moment, for a shot's reason; empty if there is nothing to say.
  [[nodiscard]] virtual std::string explain(const ViewQuery& /*query*/, View /*shown*/) const { return {}; }
};

}  // namespace sav
