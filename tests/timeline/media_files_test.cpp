#include "timeline/media_files.h"

#include "support/matchers.h"

namespace sav::testing {
namespace {

TEST(MediaFiles, AUrlDecodesToTheExactPath) {
  const std::string path = "/Café & 寿司/take #1 it's 100%.mov";
  for (const UrlStyle style : {UrlStyle::kStandard, UrlStyle::kPremiere}) {
    EXPECT_EQ(path_of_url(file_url(path, style)), path);
    EXPECT_EQ(file_url(path, style).find_first_of(" #&'"), std::string::npos);
  }
}

TEST(MediaFiles, AWindowsFolderGetsForwardSlashes) {
  const std::string path = mapped_path("/cards/A/1.mov", {parse_path_map(R"(/cards/=D:\Shoot 1\)")});
  EXPECT_EQ(file_url(path), "file:///D:/Shoot%201/A/1.mov");
  EXPECT_EQ(file_url(path, UrlStyle::kPremiere), "file://localhost/D%3A/Shoot%201/A/1.mov");
  EXPECT_EQ(file_url(mapped_path("/cards/1.mov", {parse_path_map(R"(/cards=\\nas\video)")})), "file://nas/video/1.mov");
}

TEST(MediaFiles, TheLongestWholeFolderIsMapped) {
  const std::vector<PathMap> maps{{"/cards/A", "/a"}, {"/cards", "/all"}};
  EXPECT_EQ(mapped_path("/cards/A/1.mov", maps), "/a/1.mov");
  EXPECT_EQ(mapped_path("/cards/AB/1.mov", maps), "/all/AB/1.mov");
  EXPECT_EQ(mapped_path("/cardstock/1.mov", maps), "/cardstock/1.mov");
}

TEST(MediaFiles, AMapNeedsAFullPathToMapTo) {
  EXPECT_EQ(parse_path_map("/take=1=/Volumes/x").from, "/take=1");
  EXPECT_THAT([] { parse_path_map("/cards=shoot"); }, fails_with("`path_maps`", "FROM=TO"));
}

}  // namespace
}  // namespace sav::testing
