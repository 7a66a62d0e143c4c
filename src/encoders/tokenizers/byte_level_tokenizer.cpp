#include "encoders/tokenizers/byte_level_tokenizer.h"

#include "encoders/tokenizers/bpe.h"
#include "encoders/tokenizers/description.h"
#include "encoders/tokenizers/special_tokens.h"
#include "encoders/tokenizers/split_pattern.h"

namespace sav::tokenizers {
namespace {

using nlohmann::json;

/// What ByteLevel means by `use_regex`.
constexpr std::string_view kGpt2Words = R"('s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)";

/// The steps of a component, which may be absent, single, or a Sequence that lists more under `list_key`.
std::vector<json> steps_of(const json& component, std::string_view list_key) {
  if (component.is_null()) return {};
  if (component.at("type") != "Sequence") return std::vector<json>(1, component);
  std::vector<json> steps;
  for (const json& member : component.at(list_key)) {
    for (json& step : steps_of(member, list_key)) steps.push_back(std::move(step));
  }
  return steps;
}

[[noreturn]] void refuse(std::string_view kind, const json& step) {
  fail_as_unsupported(fmt::format("the {} {}", kind, step.at("type").dump()));
}

SplitPattern read_split(const json& step) {
  if (step.at("type") == "Digits") return SplitPattern(flag(step, "individual_digits") ? R"(\p{N})" : R"(\p{N}+)");
  if (step.at("type") != "Split") refuse("pre-tokenizer", step);
  if (step.at("behavior") != "Isolated") fail_as_unsupported("Split with the behavior " + step.at("behavior").dump());
  if (!step.at("pattern").contains("Regex")) fail_as_unsupported("Split with a pattern other than Regex");
  // `invert` swaps matches and gaps, which Isolated treats alike.
  return SplitPattern(step.at("pattern").at("Regex").get<std::string>());
}

/// The patterns that cut text into words, each working on the pieces of the one before.
std::vector<SplitPattern> read_splits(const json& description) {
  std::vector<SplitPattern> splits;
  bool in_bytes = false;
  for (const json& step : steps_of(optional_member(description, "pre_tokenizer"), "pretokenizers")) {
    if (in_bytes) refuse("pre-tokenizer ByteLevel followed by", step);
    in_bytes = step.at("type") == "ByteLevel";
    if (!in_bytes) {
      splits.push_back(read_split(step));
    } else if (flag(step, "add_prefix_space")) {
      fail_as_unsupported("ByteLevel with add_prefix_space");
    } else if (flag(step, "use_regex", true)) {
      splits.emplace_back(kGpt2Words);
    }
  }
  if (!in_bytes) fail_as_unsupported("BPE without the pre-tokenizer ByteLevel");
  return splits;
}

void read_template(const json& step, SpecialTokens& special) {
  std::vector<int64_t> before;
  std::vector<int64_t> after;
  int texts = 0;
  for (const json& item : step.at("single")) {
    if (item.contains("Sequence")) {
      ++texts;
      continue;
    }
    const std::string name = item.at("SpecialToken").at("id");
    for (const json& id : step.at("special_tokens").at(name).at("ids")) {
      (texts == 0 ? before : after).push_back(token_id(id));
    }
  }
  if (texts != 1) fail_as_unsupported("TemplateProcessing that does not hold the text exactly once");
  special.surround(before, after);
}

SpecialTokens read_special_tokens(const json& description) {
  SpecialTokens special;
  for (const json& entry : optional_member(description, "added_tokens")) {
    special.add_described(entry, token_id(entry.at("id")));
  }
  for (const json& step : steps_of(optional_member(description, "post_processor"), "processors")) {
    if (step.at("type") == "ByteLevel") continue;  // It adjusts offsets only.
    if (step.at("type") != "TemplateProcessing") refuse("post-processor", step);
    read_template(step, special);
  }
  return special;
}

class ByteLevelTokenizer final : public Tokenizer {
 public:
  explicit ByteLevelTokenizer(const json& description)
      : bpe_(description.at("model")), splits_(read_splits(description)), special_(read_special_tokens(description)) {
    for (const json& step : steps_of(optional_member(description, "normalizer"), "normalizers")) {
      refuse("normalizer", step);
    }
  }

  std::vector<int64_t> encode(std::string_view text) const override {
    return special_.encode(text, [this](std::string_view plain, std::vector<int64_t>& ids) {
      for (const std::string_view word : words_of(plain)) bpe_.encode(word, ids);
    });
  }

 private:
  std::vector<std::string_view> words_of(std::string_view text) const {
    std::vector<std::string_view> pieces{text};
    for (const SplitPattern& pattern : splits_) {
      std::vector<std::string_view> finer;
      for (const std::string_view piece : pieces) pattern.split(piece, finer);
      pieces = std::move(finer);
    }
    return pieces;
  }

  Bpe bpe_;
  std::vector<SplitPattern> splits_;
  SpecialTokens special_;
};

}  // namespace

std::unique_ptr<Tokenizer> load_byte_level(const std::filesystem::path& file, const json& description) {
  return blaming(file, [&] { return std::make_unique<ByteLevelTokenizer>(description); });
}

}  // namespace sav::tokenizers
