#include "core/json_file.h"

#include "support/matchers.h"
#include "support/scratch.h"

namespace sav {
namespace {

using testing::fails_with;
using testing::Scratch;

nlohmann::json read(std::string_view text) { return read_json(Scratch().write("a.json", text)); }

TEST(ReadJson, ReadsAFileSavedOnWindows) { EXPECT_EQ(read("\xEF\xBB\xBF{\r\n\"a\": [1, 2]\r\n}")["a"][1], 2); }

TEST(ReadJson, NamesTheLineAndTheCauseOfASyntaxError) {
  EXPECT_THAT([] { read("{\n\"a\": 1,\n}\n"); }, fails_with("a.json", "line 3", "unexpected '}'"));
  EXPECT_THAT([] { read("{\n\"a\": [1,"); }, fails_with("line 2", "end of input"));
  EXPECT_THAT([] { read("[1e999]"); }, fails_with("a.json", "overflow"));
}

TEST(ReadJson, LimitsNestingButNotBracketsInText) {
  EXPECT_THAT([] { read(std::string(65, '[') + std::string(65, ']')); }, fails_with("nested", "64"));
  EXPECT_TRUE(read(std::string(64, '[') + std::string(64, ']')).is_array());
  EXPECT_EQ(read("\"\\\"" + std::string(100, '[') + "\""), "\"" + std::string(100, '['));
}

}  // namespace
}  // namespace sav
