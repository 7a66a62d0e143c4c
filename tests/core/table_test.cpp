#include "core/table.h"

#include "support/matchers.h"
#include "support/scratch.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using testing::fails_with;
using testing::Scratch;

Table read(std::string_view text) {
  return {Scratch().write("a.csv", text), {{{"start_s", "start"}}, {{"text"}}, {{"view"}, false}}};
}

TEST(Table, ReadsEveryWayOfSavingTheSameRows) {
  for (const char* text : {
           "start_s,text\n1.5,\"cut, then fold\"\n75,glue\n",
           "\xEF\xBB\xBFStart (s);TEXT\r\n1,5;cut, then fold\r\n75;glue",
           "text\tnote\tstart\ncut, then fold\t\t1.5\nglue\tx\t1:15\n",
           "sep=|\nstart-s|text\n1.5|cut, then fold\n75|glue\n",
           "Take 3; \"final\",,\n,,\n start , text ,\n\n \"1,5\" , \"cut, then fold\" ,\n,,\n75,glue,\n\n",
           "start,text\n1.5,\"cut, then fold\"\nstart,text\n75,glue\n",
       }) {
    SCOPED_TRACE(text);
    const Table table = read(text);
    ASSERT_EQ(table.size(), 2);
    EXPECT_EQ(table.number(0, "start_s"), 1.5);
    EXPECT_EQ(table.text(0, "text"), "cut, then fold");
    EXPECT_EQ(table.time(1, "start_s"), 75s);
    EXPECT_FALSE(table.has("view"));
    EXPECT_EQ(table.text(1, "view"), "");
  }
}

TEST(Table, CountsLinesThroughQuotedLineEnds) {
  const Table table = read("start,text,view\n1,\"a 2\"\" nail\nand glue\",EGO\n\n2,a 3\" nail\n");
  EXPECT_EQ(table.text(0, "text"), "a 2\" nail\nand glue");
  EXPECT_EQ(table.view(0, "view"), View::kEgo);
  EXPECT_EQ(table.text(1, "text"), "a 3\" nail");
  EXPECT_EQ(table.line(1), 5);
}

TEST(Table, KeepsQuotationsInUnquotedTabSeparatedText) {
  const Table table = read("start\ttext\n1\t\"Measure twice\n2\tcut once.\"\n3\t\"Why?\" I said\n");
  ASSERT_EQ(table.size(), 3);
  EXPECT_EQ(table.text(0, "text"), "\"Measure twice");
  EXPECT_EQ(table.text(2, "text"), "\"Why?\" I said");
}

TEST(Table, FindsTheSeparatorFromASingleWantedColumn) {
  const Table table(Scratch().write("a.csv", "video;note\na,b.mp4;x\n"), {{{"video"}}});
  EXPECT_EQ(table.text(0, "video"), "a,b.mp4");
}

TEST(Table, NamesWhatIsWrongWithTheHeader) {
  EXPECT_THAT([] { read("1,glue\n"); }, fails_with("a.csv", "no header", "start_s, text"));
  EXPECT_THAT([] { read("title\nstart,words\n1,glue\n"); }, fails_with("line 2", "no column \"text\""));
  EXPECT_THAT([] { read("start,text,Text\n"); }, fails_with("two columns", "text"));
}

TEST(Table, NamesTheLineOfARaggedRow) {
  EXPECT_THAT([] { read("start,text\n1,a\n2,cut, then fold\n"); }, fails_with("line 3", "3 cells", "quotes"));
  EXPECT_THAT([] { read("start,text\n1\n"); }, fails_with("line 2", "1 cell "));
  EXPECT_THAT([] { read("start,text\n1,\"open\n2,\"next\"\n"); }, fails_with("line 2", "never closed"));
}

TEST(Table, NamesTheCellThatItCannotRead) {
  const Table table = read("start,text,view\nsoon,,side\n");
  EXPECT_THAT([&] { return table.time(0, "start_s"); }, fails_with("a.csv", "line 2", "start_s is \"soon\""));
  EXPECT_THAT([&] { return table.number(0, "text"); }, fails_with("text is empty"));
  EXPECT_THAT([&] { return table.view(0, "view"); }, fails_with("\"side\"", "ego or exo"));
}

TEST(Table, ReadsACommaBeforeThreeDigitsOnlyWhenItsMeaningIsKnown) {
  EXPECT_THAT([] { return read("start,text\n\"1,250\",a\n").number(0, "start_s"); }, fails_with("thousands"));
  EXPECT_EQ(read("start,text\n\"1,250\",a\n\"2,5\",b\n").number(0, "start_s"), 1.25);
  EXPECT_EQ(read("start;text\n1,250;a\n").number(0, "start_s"), 1.25);
}

}  // namespace
}  // namespace sav
