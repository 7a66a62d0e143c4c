#include "pipeline/resources.h"

#include <map>

namespace sav {

std::optional<std::string_view> resource(std::string_view path) {
  using namespace std::string_view_literals;
  static const std::map<std::string_view, std::string_view> files{
#include "embedded_files.inc"
  };
  const auto found = files.find(path);
  if (found == files.end()) return std::nullopt;
  return found->second;
}

}  // namespace sav
