#include <algorithm>
#include <future>
#include <random>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "encoders/tokenizers/load_folder.h"
#include "support/matchers.h"
#include "support/scratch.h"
#include "support/seeded_random.h"

namespace sav::testing {
namespace {

using nlohmann::json;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Merges = std::vector<std::pair<std::string, std::string>>;
using Tokens = std::vector<std::string>;

/// A tokenizer.json under construction, GPT-2's in form. "Ġ" spells a space and "Ã©" the two bytes of "é".
class Description {
 public:
  explicit Description(const Merges& merges = {}) {
    for (char letter = '!'; letter <= '~'; ++letter) add_token({letter});
    for (const char* byte : {"Ġ", "Ã", "©"}) add_token(byte);
    for (const auto& [left, right] : merges) {
      add_token(left + right);
      (*this)["/model/merges"].push_back(json::array({left, right}));
    }
  }

  json& operator[](const std::string& pointer) { return json_[json::json_pointer(pointer)]; }

  void add_token(const std::string& spelling) {
    if (json_["model"]["vocab"].emplace(spelling, spellings_.size()).second) spellings_.push_back(spelling);
  }

  size_t add_literal(const std::string& text, bool normalized = false) {
    json_["added_tokens"].push_back({{"id", spellings_.size()}, {"content", text}, {"normalized", normalized}});
    spellings_.push_back(text);
    return spellings_.size() - 1;
  }

  void split_first(const json& step) {
    json_["pre_tokenizer"] = {{"type", "Sequence"}, {"pretokenizers", {step, json_["pre_tokenizer"]}}};
  }

  [[nodiscard]] std::unique_ptr<Tokenizer> load() const {
    const Scratch folder;
    folder.write("tokenizer.json", json_.dump());
    folder.write("tokenizer.model", "Llama 3's is not sentencepiece, and must be left alone.");
    return load_folder(folder.path());
  }

  [[nodiscard]] Tokens tokens(std::string_view text) const {
    Tokens spelled;
    for (const int64_t id : load()->encode(text)) spelled.push_back(spellings_.at(id));
    return spelled;
  }

 private:
  json json_ = json::parse(R"({"pre_tokenizer": {"type": "ByteLevel"}, "model": {"vocab": {}, "merges": []}})");
  Tokens spellings_;
};

json split_on(const std::string& expression) {
  return {{"type", "Split"}, {"behavior", "Isolated"}, {"pattern", {{"Regex", expression}}}};
}

/// The definition of BPE, one merge at a time.
Tokens merge_slowly(const std::string& word, const Merges& merges) {
  Tokens tokens;
  for (const char letter : word) tokens.push_back({letter});
  for (auto merge = merges.begin(); merge != merges.end();) {
    const auto left = std::ranges::adjacent_find(
        tokens, [&](const auto& a, const auto& b) { return a == merge->first && b == merge->second; });
    if (left == tokens.end()) {
      ++merge;
      continue;
    }
    *left += left[1];
    tokens.erase(left + 1);
    merge = merges.begin();
  }
  return tokens;
}

TEST(ByteLevelTokenizer, MergesTheLowestRankFirstAndThenTheLeftmost) {
  const Description description(Merges{{"b", "c"}, {"a", "b"}, {"a", "a"}});
  EXPECT_THAT(description.tokens("abc"), ElementsAre("a", "bc"));
  EXPECT_THAT(description.tokens("aaa"), ElementsAre("aa", "a"));
  EXPECT_THAT(description.tokens(""), IsEmpty());
}

TEST(ByteLevelTokenizer, AgreesWithTheDefinitionOnRandomMerges) {
  std::mt19937 random = seeded_random(1);
  for (int round = 0; round < 60; ++round) {
    Tokens known{"a", "b"};
    Merges merges;
    while (merges.size() < 12) {
      const std::pair pair{known[random() % known.size()], known[random() % known.size()]};
      if (std::ranges::count(merges, pair) > 0) continue;
      merges.push_back(pair);
      known.push_back(pair.first + pair.second);
    }
    std::ranges::shuffle(merges, random);
    std::string word;
    while (word.size() < 80) word += known[random() % known.size()];
    ASSERT_EQ(Description(merges).tokens(word), merge_slowly(word, merges)) << "round " << round;
  }
}

TEST(ByteLevelTokenizer, ReadsMergesWrittenAsStrings) {
  Description description(Merges{{"Ġ", "a"}, {"Ġa", "b"}});
  description["/model/merges"] = json::array({"Ġ a", "Ġa b"});
  EXPECT_THAT(description.tokens(" ab"), ElementsAre("Ġab"));
}

TEST(ByteLevelTokenizer, NeverMergesAcrossWords) {
  const Description description(Merges{{"a", "Ġ"}, {"t", "'"}, {"Ġ", "Ġ"}, {"Ġ", "a"}, {"'", "s"}});
  EXPECT_THAT(description.tokens("a  at's"), ElementsAre("a", "Ġ", "Ġa", "t", "'s"));
}

TEST(ByteLevelTokenizer, KeepsAnAccentedLetterInItsWord) {
  EXPECT_THAT(Description(Merges{{"Ã", "©"}, {"f", "Ã©"}}).tokens("fé"), ElementsAre("fÃ©"));
}

TEST(ByteLevelTokenizer, DropsAByteThatHasNoToken) { EXPECT_THAT(Description().tokens("x\ay"), ElementsAre("x", "y")); }

TEST(ByteLevelTokenizer, SplitsOffDigitsSinglyOrInRuns) {
  Description description(Merges{{"1", "2"}, {"Ġ", "12"}});
  EXPECT_THAT(description.tokens(" 12"), ElementsAre("Ġ12"));
  description.split_first({{"type", "Digits"}, {"individual_digits", false}});
  EXPECT_THAT(description.tokens(" 12"), ElementsAre("Ġ", "12"));
  description["/pre_tokenizer/pretokenizers/0/individual_digits"] = true;
  EXPECT_THAT(description.tokens(" 12"), ElementsAre("Ġ", "1", "2"));
}

TEST(ByteLevelTokenizer, SplitsByTheFilesOwnPatternAndKeepsTheGaps) {
  Description description(Merges{{"1", "1"}, {"a", "Ġ"}});
  description["/pre_tokenizer/use_regex"] = false;
  description.split_first(split_on(R"(\p{N}{1,3})"));
  EXPECT_THAT(description.tokens("a 1111a "), ElementsAre("aĠ", "11", "1", "1", "aĠ"));
}

TEST(ByteLevelTokenizer, CutsAtEmptyMatches) {
  Description description(Merges{{"Ã", "©"}, {"Ã©", "Ã©"}});
  description.split_first(split_on("x*"));
  EXPECT_THAT(description.tokens("ééx"), ElementsAre("Ã©", "Ã©", "x"));
}

TEST(ByteLevelTokenizer, TakesAWholeWordFirstWhenIgnoringMerges) {
  Description description;
  description.add_token("Ġab");
  EXPECT_THAT(description.tokens(" ab"), ElementsAre("Ġ", "a", "b"));
  description["/model/ignore_merges"] = true;
  EXPECT_THAT(description.tokens(" ab abc"), ElementsAre("Ġab", "Ġ", "a", "b", "c"));
}

TEST(ByteLevelTokenizer, MatchesTheLeftmostLongestAddedToken) {
  Description description;
  for (const char* text : {"<a>", "<a>>", ">>b"}) description.add_literal(text);
  EXPECT_THAT(description.tokens("<<a>>b<a><a"), ElementsAre("<", "<a>>", "b", "<a>", "<", "a"));
}

TEST(ByteLevelTokenizer, SeeksNormalizedAddedTokensLast) {
  Description description;
  description.add_literal("ab", /*normalized=*/true);
  description.add_literal("bc");
  EXPECT_THAT(description.tokens("abcab"), ElementsAre("a", "bc", "ab"));
}

TEST(ByteLevelTokenizer, PutsTheTemplatesTokensAroundEveryText) {
  Description description;
  description["/post_processor"] = json::parse(R"({"type": "Sequence", "processors": [{"type": "ByteLevel"},
      {"type": "TemplateProcessing",
       "single": [{"SpecialToken": {"id": "bos"}}, {"Sequence": {"id": "A"}}, {"SpecialToken": {"id": "eos"}}]}]})");
  description["/post_processor/processors/1/special_tokens/bos/ids/0"] = description.add_literal("<s>");
  description["/post_processor/processors/1/special_tokens/eos/ids/0"] = description.add_literal("</s>");
  EXPECT_THAT(description.tokens("a"), ElementsAre("<s>", "a", "</s>"));
  EXPECT_THAT(description.tokens(""), ElementsAre("<s>", "</s>"));
}

TEST(ByteLevelTokenizer, EncodesAWordOfAMillionLetters) {
  const Tokens tokens = Description(Merges{{"a", "a"}, {"aa", "aa"}}).tokens(std::string(1'000'000, 'a'));
  EXPECT_EQ(tokens, Tokens(250'000, "aaaa"));
}

TEST(ByteLevelTokenizer, GivesEveryThreadTheSameIds) {
  const auto tokenizer = Description(Merges{{"Ġ", "a"}, {"b", "b"}}).load();
  std::string text;
  for (int i = 0; i < 5000; ++i) text += " abb " + std::to_string(i);
  const auto encode = [&] { return tokenizer->encode(text); };
  auto first = std::async(std::launch::async, encode);
  auto second = std::async(std::launch::async, encode);
  const std::vector results{first.get(), second.get()};
  EXPECT_THAT(results, Each(encode()));
}

TEST(ByteLevelTokenizer, RefusesInvalidUtf8) {
  const auto tokenizer = Description().load();
  for (const char* text : {"caf\xE9", "\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\x80"}) {
    EXPECT_THAT([&] { return tokenizer->encode(text); }, fails_with("is not UTF-8"));
  }
}

struct Fault {
  std::string pointer;
  json value;
  std::string named;
};

void expect_refused(const std::vector<Fault>& faults, const std::string& verdict) {
  for (const auto& [pointer, value, named] : faults) {
    Description description;
    description.add_literal("<s>");
    description.split_first(split_on("x"));
    description[pointer] = value;
    EXPECT_THAT([&] { return description.load(); }, fails_with("tokenizer.json: ", named, verdict)) << pointer;
  }
}

TEST(ByteLevelTokenizer, RefusesWhatItDoesNotImplementByName) {
  expect_refused({{"/normalizer/type", "NFC", "NFC"},
                  {"/model/type", "WordPiece", "WordPiece"},
                  {"/model/dropout", 0.1, "dropout"},
                  {"/model/end_of_word_suffix", "##", "end_of_word_suffix"},
                  {"/model/unk_token", "<s>", "unk_token"},
                  {"/pre_tokenizer", nullptr, "ByteLevel"},
                  {"/pre_tokenizer/pretokenizers/0/type", "Metaspace", "Metaspace"},
                  {"/pre_tokenizer/pretokenizers/0/behavior", "Removed", "Removed"},
                  {"/pre_tokenizer/pretokenizers/0/pattern/Regex", "(a", "(a"},
                  {"/pre_tokenizer/pretokenizers/1/add_prefix_space", true, "add_prefix_space"},
                  {"/pre_tokenizer/pretokenizers/2/type", "Digits", "Digits"},
                  {"/post_processor/type", "RobertaProcessing", "RobertaProcessing"},
                  {"/added_tokens/0/lstrip", true, "lstrip"}},
                 "is not supported");
}

TEST(ByteLevelTokenizer, ReportsADamagedDescription) {
  expect_refused({{"", json::object(), "model"},
                  {"/model", json::array(), "object"},
                  {"/model/vocab", json::array(), "vocab"},
                  {"/model/vocab/a", -1, "-1 is not a token id"},
                  {"/model/vocab/a", int64_t{1} << 40, "is not a token id"},
                  {"/model/merges", nullptr, "merges"},
                  {"/model/merges/0", "ab", "not a pair"},
                  {"/model/merges/0", "a b", "\"ab\""},
                  {"/model/ignore_merges", "yes", "ignore_merges"}},
                 "does not describe a tokenizer");
}

}  // namespace
}  // namespace sav::testing
