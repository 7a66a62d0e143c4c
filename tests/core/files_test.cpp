#include "core/files.h"

#include "support/matchers.h"
#include "support/scratch.h"

namespace sav {
namespace {

using testing::fails_with;
using testing::Scratch;

TEST(PlainPath, HasNoDotsAndStillLeadsToTheSameFile) {
  const Scratch scratch;
  const fs::path root = fs::canonical(scratch.path());
  scratch.write("cards/a/take.mp4", "x");
  fs::create_directory_symlink(root / "cards/a", root / "link");
  EXPECT_EQ(plain_path(root / "./link/take.mp4"), root / "link/take.mp4");
  EXPECT_EQ(plain_path(root / "link/../a/take.mp4"), root / "cards/a/take.mp4");
}

TEST(StagedFile, LeavesTheOldFileAndNothingElseUnlessCommitted) {
  const Scratch scratch;
  const fs::path path = scratch.write("cut.edl", "old");
  {
    StagedFile abandoned(path);
    abandoned.append("half");
  }
  EXPECT_EQ(read_text(path), "old");
  write_file(path, "new");
  EXPECT_EQ(read_text(path), "new");
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch.path()), {}), 1);
}

TEST(StagedFile, RefusesAPlaceThatCannotHoldAFile) {
  const Scratch scratch;
  EXPECT_THAT([&] { write_file(scratch.write("file", "x") / "cut.edl", "x"); }, fails_with("cut.edl", "cannot write"));
}

TEST(ReadText, AcceptsLettersAcrossTheBlocksThatItChecks) {
  const Scratch scratch;
  std::string text;
  for (int i = 0; i < 400'000; ++i) text += "好";
  write_file(scratch / "long.txt", text);
  EXPECT_EQ(read_text(scratch / "long.txt"), text);
}

}  // namespace
}  // namespace sav
