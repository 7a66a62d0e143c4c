#include "datasets/json_members.h"

#include <nlohmann/json.hpp>

#include "core/files.h"
#include "support/matchers.h"
#include "support/scratch.h"

namespace sav::testing {
namespace {

using nlohmann::json;

/// [[key, value]...]
json members_of(std::string_view text, const std::string& within = "") {
  const Scratch scratch;
  const fs::path file = scratch / "big.json";
  write_file(file, text);
  json members = json::array();
  scan_json_members(file, within, [&](const std::string& key, ByteSpan place) {
    members.push_back(json::array({key, read_json_member(file, place)}));
  });
  return members;
}

TEST(JsonMembers, AreFoundWhateverTheirStringsHold) {
  EXPECT_EQ(members_of("\xEF\xBB\xBF"
                       R"( {"a": {"t": ["},\"[", "\\"]} , "b":"x:y,z", "c" : 1,"d":[]})"),
            json::parse(R"([["a", {"t": ["},\"[", "\\"]}], ["b", "x:y,z"], ["c", 1], ["d", []]])"));
  EXPECT_EQ(members_of("[{\"a\": 1},\r\n [2], 3]"), json::parse(R"([["", {"a": 1}], ["", [2]], ["", 3]])"));
  EXPECT_EQ(members_of("{ }"), json::array());
}

TEST(JsonMembers, CanLieWithinOneMember) {
  EXPECT_EQ(members_of(R"({"other": {"x": 1}, "wanted": {"y": [2], "z": {"wanted": 3}}, "last": {"w": 4}})", "wanted"),
            json::parse(R"([["y", [2]], ["z", {"wanted": 3}]])"));
}

TEST(JsonMembers, ReadPythonsNanAsNullButNotInText) {
  EXPECT_EQ(members_of(R"({"a": [NaN, "NaN \" NaN", -Infinity]})"),
            json::parse(R"([["a", [null, "NaN \" NaN", null]]])"));
}

TEST(JsonMembers, SpanTheChunksInWhichTheFileIsRead) {
  const std::string long_text(3'000'000, '}');
  EXPECT_EQ(members_of(json{{"a", long_text}, {"b", 1}}.dump()),
            json::array({json::array({"a", long_text}), json::array({"b", 1})}));
}

TEST(JsonMembers, AFileThatIsCutShortIsRefused) {
  for (const char* text : {R"({"a": [1], "b": [)", R"({"a": "b)", "shopping list"}) {
    EXPECT_THAT([&] { members_of(text); }, fails_with("big.json", "cut short"));
  }
}

}  // namespace
}  // namespace sav::testing
