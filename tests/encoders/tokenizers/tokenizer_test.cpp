#include <gtest/gtest.h>

#include "encoders/tokenizers/load_folder.h"
#include "support/matchers.h"
#include "support/scratch.h"

namespace sav::testing {
namespace {

TEST(LoadTokenizer, NamesTheModelThatHasNoTokenizer) {
  EXPECT_THAT([] { load_tokenizer("some/model", [](const std::string&) { return std::nullopt; }); },
              fails_with("some/model", "tokenizer.json or tokenizer.model"));
}

TEST(LoadTokenizer, AsksForTheOriginalOfAConvertedSentencePieceModel) {
  const Scratch folder;
  folder.write("tokenizer.json", R"({"model": {"type": "BPE", "byte_fallback": true}})");
  EXPECT_THAT([&] { load_folder(folder.path()); }, fails_with("has no tokenizer.model"));
}

TEST(LoadTokenizer, ReportsATruncatedFile) {
  const Scratch folder;
  folder.write("tokenizer.json", R"({"model": {"type": "BP)");
  EXPECT_THAT([&] { load_folder(folder.path()); }, fails_with("tokenizer.json", "not valid JSON"));
}

#ifndef SAV_HAVE_PCRE2
TEST(LoadTokenizer, SaysThatTheBuildLacksPcre2) {
  const Scratch folder;
  folder.write("tokenizer.json", R"({"model": {"type": "BPE"}})");
  EXPECT_THAT([&] { load_folder(folder.path()); }, fails_with("tokenizer.json", "install PCRE2"));
}
#endif

#ifndef SAV_HAVE_SENTENCEPIECE
TEST(LoadTokenizer, SaysThatTheBuildLacksSentencePiece) {
  const Scratch folder;
  folder.write("tokenizer.model", "pieces");
  EXPECT_THAT([&] { load_folder(folder.path()); }, fails_with("tokenizer.model", "install sentencepiece"));
}
#endif

}  // namespace
}  // namespace sav::testing
