#include "core/unicode.h"

#include <gtest/gtest.h>

namespace sav {
namespace {

TEST(Unicode, NamesInAnyScriptAreComparedWithoutCase) {
  EXPECT_EQ(fold_case("KÜCHE Straße ΟΔΟΣ Кухня"), fold_case("küche STRASSE οδος кухня"));
  EXPECT_EQ(fold_case("KU\u0308CHE"), "küche");
  EXPECT_NE(fold_case("Küche"), fold_case("Kuche"));
  EXPECT_EQ(fold_case("CAF\xC9.MOV"), "caf\xC9.mov");
}

TEST(Unicode, BytesThatAreNotUtf8AreReplaced) {
  EXPECT_TRUE(is_utf8("café 茶 \uFFFD"));
  EXPECT_EQ(to_valid_utf8("caf\xE9.mov"), "caf\uFFFD.mov");
  for (const char* bad : {"\xC0\xAF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE8\x8C"}) EXPECT_FALSE(is_utf8(bad));
}

TEST(Unicode, TextIsAsWideHoweverItsAccentsAreWritten) {
  EXPECT_EQ(display_width("café"), 4);
  EXPECT_EQ(display_width("cafe\u0301"), 4);
  EXPECT_EQ(display_width("чай 茶"), 6);
}

}  // namespace
}  // namespace sav
