#pragma once

#include <memory>
#include <string_view>
#include <vector>

struct pcre2_real_code_8;

namespace sav::tokenizers {

/// A Unicode regular expression that cuts text into its matches and the stretches between them.
class SplitPattern {
 public:
  explicit SplitPattern(std::string_view expression);

  /// Appends the pieces of `text`, which must be valid UTF-8. None is empty, and together they are the whole text.
  void split(std::string_view text, std::vector<std::string_view>& pieces) const;

 private:
  std::unique_ptr<pcre2_real_code_8, void (*)(pcre2_real_code_8*)> code_;
};

}  // namespace sav::tokenizers
