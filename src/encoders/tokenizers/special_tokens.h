#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

namespace sav::tokenizers {

/// The tokens that bypass the subword model: those put around every text, and those matched literally inside it.
class SpecialTokens {
 public:
  /// Appends the ids of a stretch that holds no literal token. The stretch is a view into the whole text, never empty.
  using EncodePlain = std::function<void(std::string_view plain, std::vector<int64_t>& ids)>;

  void add_literal(const std::string& text, int64_t id);
  /// From an entry of `added_tokens` or `added_tokens_decoder`.
  void add_described(const nlohmann::json& entry, int64_t id);
  /// Puts ids around every text, outside those of earlier calls.
  void surround(const std::vector<int64_t>& before, const std::vector<int64_t>& after);

  /// Throws an Error unless `text` is UTF-8, so `encode_plain` may rely on that.
  [[nodiscard]] std::vector<int64_t> encode(std::string_view text, const EncodePlain& encode_plain) const;

 private:
  /// Finds the leftmost literal, and of those the longest.
  class Literals {
   public:
    void add(const std::string& text, int64_t id);
    void encode(std::string_view text, std::vector<int64_t>& ids, const EncodePlain& encode_rest) const;

   private:
    struct Literal {
      std::string text;
      int64_t id;
    };
    std::array<std::vector<Literal>, 256> by_first_byte_;
  };

  Literals raw_;
  Literals normalized_;  ///< Sought only in what `raw_` leaves, which matters where two overlap.
  std::vector<int64_t> before_;
  std::vector<int64_t> after_;
};

}  // namespace sav::tokenizers
