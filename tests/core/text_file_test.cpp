#include "core/files.h"
#include "support/matchers.h"
#include "support/scratch.h"

namespace sav {
namespace {

using testing::fails_with;
using testing::Scratch;

std::string text_from(std::string_view bytes) { return read_text(Scratch().write("a.txt", bytes)); }

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    for (const int shift : {big_endian ? 8 : 0, big_endian ? 0 : 8}) bytes += static_cast<char>(unit >> shift);
  }
  return bytes;
}

TEST(ReadText, DropsByteOrderMarksAndUnifiesLineEnds) {
  EXPECT_EQ(text_from("\uFEFFpurée\r\n\r\ntwo\rthree\r\n\n\uFEFFfour"), "purée\n\ntwo\nthree\n\nfour");
}

TEST(ReadText, ReadsUtf16InBothByteOrders) {
  for (const bool big_endian : {false, true}) {
    EXPECT_EQ(text_from(utf16(u"\uFEFFLet’s sauté 洋葱 🧅\r\n", big_endian)), "Let’s sauté 洋葱 🧅\n");
  }
}

TEST(ReadText, LeavesUtf8AsItIsAcrossBlocks) {
  std::string text = "and then the onions, in the pan, at 180°\n";
  EXPECT_EQ(text_from(text), text);
  for (int i = 0; i < 20'000; ++i) text += "é洋🧅";
  EXPECT_EQ(text_from(text), text);
}

TEST(ReadText, NamesTheFileAndTheCause) {
  const Scratch scratch;
  EXPECT_THAT([&] { read_text(scratch / "gone.txt"); }, fails_with("gone.txt", "no such file"));
  EXPECT_THAT([&] { read_text(scratch.path()); }, fails_with("folder"));
  EXPECT_THAT([] { text_from(""); }, fails_with("a.txt", "empty"));
  EXPECT_THAT([] { text_from("one\r\ntwo\r\npur\xE9 e"); }, fails_with("a.txt", "line 3", "Windows-1252", "UTF-8"));
  EXPECT_THAT([] { text_from("cut short \xE6\xB4"); }, fails_with("line 1", "UTF-8"));
  EXPECT_THAT([] { text_from(utf16(u"Let's sauté", false)); }, fails_with("UTF-16 without a byte-order mark"));
}

TEST(ReadText, ReplacesBadBytesOnlyWhenAsked) {
  EXPECT_EQ(read_text_with_replacements(Scratch().write("a.txt", "切\xE6\xB4\"\x8B\"")), "切\uFFFD\"\uFFFD\"");
}

}  // namespace
}  // namespace sav
