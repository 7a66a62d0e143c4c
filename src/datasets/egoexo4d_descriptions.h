#pragma once

#include <map>
#include <string>

#include <nlohmann/json_fwd.hpp>

#include "datasets/json_members.h"
#include "narration/narration.h"

namespace sav {

/// Ego-Exo4D writes its flags as booleans, or as "0" and "1".
bool is_set(const nlohmann::json& object, const std::string& flag);

/// The atomic descriptions of a download, by the takes' uids. A take's are read when they are asked for.
class AtomicDescriptions {
 public:
  explicit AtomicDescriptions(const std::filesystem::path& root);

  /// Empty if the take has none.
  [[nodiscard]] std::string file_of(const std::string& uid) const;
  /// Those of the annotator who wrote most, without rejected work and unsure ones. Each lasts until the next, or 2 s.
  [[nodiscard]] Narration read(const std::string& uid) const;
  /// How many of them name each camera as the best wide one.
  [[nodiscard]] std::map<std::string, int> votes_for_cameras(const std::string& uid) const;

 private:
  struct Place {
    std::string file;
    ByteSpan bytes;
  };

  /// A list of descriptions for each annotator.
  [[nodiscard]] nlohmann::json accepted(const std::string& uid) const;

  std::map<std::string, Place> places_;
};

}  // namespace sav
