#include "core/output_set.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <functional>
#include <map>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "support/matchers.h"
#include "support/scratch.h"

namespace {

/// What the three calls below pretend about the drive.
struct Drive {
  bool has_flags = true, has_links = true;
  int renames_until_fault = -1;
  /// Runs once, just before a file is given a name.
  std::function<void()> rival;
};
Drive drive;

int refuse(int cause) {
  errno = cause;
  return -1;
}

bool refuses_rename(unsigned flags) {
  if (drive.rival) std::exchange(drive.rival, nullptr)();
  if (flags != 0 && !drive.has_flags) return refuse(EINVAL) != 0;
  return drive.renames_until_fault-- == 0 && refuse(EIO) != 0;
}

}  // namespace

// These take the place of the C library's in this test program.
#ifdef __APPLE__
int fake_renamex_np(const char* from, const char* to, unsigned flags) noexcept asm("_renamex_np");
int fake_rename(const char* from, const char* to) noexcept asm("_rename");
int fake_link(const char* from, const char* to) noexcept asm("_link");

int fake_renamex_np(const char* from, const char* to, unsigned flags) noexcept {
  return refuses_rename(flags) ? -1 : renameatx_np(AT_FDCWD, from, AT_FDCWD, to, flags);
}
#else
#include <sys/syscall.h>

int fake_renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) noexcept
    asm("renameat2");
int fake_rename(const char* from, const char* to) noexcept asm("rename");
int fake_link(const char* from, const char* to) noexcept asm("link");

int fake_renameat2(int from_folder, const char* from, int to_folder, const char* to, unsigned flags) noexcept {
  if (refuses_rename(flags)) return -1;
  return static_cast<int>(syscall(SYS_renameat2, from_folder, from, to_folder, to, flags));
}
#endif

int fake_rename(const char* from, const char* to) noexcept {
  return refuses_rename(0) ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int fake_link(const char* from, const char* to) noexcept {
  return drive.has_links ? linkat(AT_FDCWD, from, AT_FDCWD, to, 0) : refuse(EPERM);
}

namespace sav {
namespace {

using testing::fails_with;
using Contents = std::map<std::string, std::string>;

class Outputs : public ::testing::Test {
 protected:
  void TearDown() override { drive = {}; }

  [[nodiscard]] Contents contents() const {
    Contents all;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(scratch.path())) {
      std::string& text = all[entry.path().lexically_relative(scratch.path())];
      if (entry.is_regular_file()) std::getline(std::ifstream(entry.path()), text);
    }
    return all;
  }

  testing::Scratch scratch;
};

TEST_F(Outputs, NeverReplaceAnInputHoweverItIsSpelled) {
  const fs::path input = scratch.write("card/deep/take.csv", "footage");
  fs::create_directory_symlink("card/deep", scratch / "folder-link");
  fs::create_symlink(input, scratch / "link.csv");
  fs::create_hard_link(input, scratch / "hard.csv");
  const Contents before = contents();
  const std::vector<fs::path> spellings{"card/deep/take.csv", "card/./deep//take.csv", "link.csv",
                                        "hard.csv",           "folder-link/take.csv",  "folder-link/../deep/take.csv"};
  for (const fs::path& named : spellings) {
    for (const fs::path& output : spellings) {
      for (const char* detour : {"", "new/..", "new/newer/../.."}) {
        for (const bool force : {false, true}) {
          EXPECT_THAT([&] { OutputSet({scratch / named}, force).stage(scratch / detour / output); },
                      fails_with("also an input"));
          if (force) continue;
          EXPECT_THAT([&] { OutputSet({}, force).stage(scratch / detour / output); }, fails_with("already exists"));
        }
      }
    }
  }
  EXPECT_EQ(contents(), before);
}

TEST_F(Outputs, NeverReplaceWhatWasReadOnTheWayOrARecording) {
  const fs::path labels = scratch.write("labels.csv", "mine");
  OutputSet outputs({}, /*force=*/true);
  outputs.stage(labels).append("new");
  EXPECT_EQ(read_text(labels), "mine");
  EXPECT_THAT([&] { outputs.commit(); }, fails_with("labels.csv", "also an input"));
  EXPECT_EQ(read_text(labels), "mine");
  EXPECT_THAT([&] { outputs.reserve(scratch.write("take.MOV", "x")); }, fails_with("take.MOV", "recording"));
}

TEST_F(Outputs, AreRefusedEarlyWhereTheyCannotBe) {
  fs::create_directory_symlink("new/..", scratch / "nowhere");
  fs::create_symlink("gone", scratch / "dead.csv");
  fs::create_directory_symlink(".", scratch / "here");
  OutputSet outputs({}, /*force=*/false);
  outputs.reserve(scratch / "new/a.csv");
  const std::string too_long(300, 'x');
  const std::map<fs::path, std::string> causes{
      {"here/new/a.csv", "two outputs"}, {"new/a.csv/b.csv", "two outputs"},     {"new", "two outputs"},
      {"NEW/A.csv", "two outputs"},      {"nowhere/b.csv", "cannot write"},      {"dead.csv", "already exists"},
      {too_long + ".csv", "too long"},   {"new/" + too_long + "/a", "too long"}, {"other/", "is a folder"}};
  for (const auto& [path, cause] : causes) {
    EXPECT_THAT([&] { outputs.reserve(scratch / path); }, fails_with(cause)) << path;
  }
  outputs.stage(scratch / std::string(255, 'x')).append("fits");
  EXPECT_EQ(outputs.commit().size(), 1);
}

TEST_F(Outputs, MakeOnlyTheFoldersThatTheyEndUpIn) {
  {
    OutputSet abandoned({}, /*force=*/false);
    for (const char* name : {"a/b/one.csv", "a/b/c/two.csv", "a/d/three.csv"}) abandoned.stage(scratch / name);
  }
  EXPECT_EQ(contents(), Contents());
  OutputSet outputs({}, /*force=*/false);
  outputs.stage(scratch / "detour/../a/one.csv").append("1");
  outputs.commit();
  EXPECT_EQ(contents(), (Contents{{"a", ""}, {"a/one.csv", "1"}}));
}

TEST_F(Outputs, BelongToTheRunThatReservedThemFirst) {
  const fs::path path = scratch / "new/cut.csv";
  {
    OutputSet first({}, /*force=*/false);
    first.reserve(path);
    EXPECT_THAT([&] { OutputSet({}, false).reserve(path); }, fails_with("cut.csv", "another run"));
    first.stage(path);
    EXPECT_THAT([&] { OutputSet({}, false).reserve(path); }, fails_with("cut.csv", "another run"));
    EXPECT_THAT([&] { OutputSet({}, true).reserve(path, IfExists::kResume); }, fails_with("another run"));
    EXPECT_NO_THROW(OutputSet({}, true).reserve(path));
    EXPECT_NO_THROW(OutputSet({}, false).reserve(scratch / "new/other.csv"));
  }
  EXPECT_NO_THROW(OutputSet({}, false).reserve(path));
}

TEST_F(Outputs, MayBeSharedOrKept) {
  std::array<OutputSet, 2> runs{OutputSet({}, false), OutputSet({}, false)};
  for (size_t run = 0; run < runs.size(); ++run) {
    runs[run].stage(scratch / "proxy", IfExists::kShared).append(std::to_string(run));
    runs[run].stage(scratch / "transcript", IfExists::kKeep).append(std::to_string(run));
  }
  EXPECT_EQ(runs[0].commit().size(), 2);
  EXPECT_EQ(runs[1].commit(), std::vector{scratch / "proxy"});
  EXPECT_EQ(contents(), (Contents{{"proxy", "1"}, {"transcript", "0"}}));
}

const std::array<Drive, 3> kDrives{{{}, {.has_flags = false}, {.has_flags = false, .has_links = false}}};

TEST_F(Outputs, LoseToAFileThatAppearsAtTheLastInstantOnEveryDrive) {
  for (const Drive& kind : kDrives) {
    drive = kind;
    drive.rival = [&] { scratch.write("second", "theirs"); };
    const auto run = [&] {
      OutputSet outputs({}, /*force=*/false);
      for (const char* name : {"new/first", "second"}) outputs.stage(scratch / name).append("ours");
      outputs.commit();
    };
    EXPECT_THAT(run, fails_with("second", "already exists"));
    EXPECT_EQ(contents(), (Contents{{"second", "theirs"}}));
    fs::remove(scratch / "second");
    run();
    EXPECT_EQ(contents(), (Contents{{"new", ""}, {"new/first", "ours"}, {"second", "ours"}}));
    for (const char* name : {"new", "second"}) fs::remove_all(scratch / name);
  }
}

TEST_F(Outputs, AreRolledBackWhicheverRenameFailsOnEveryDrive) {
  for (const Drive& kind : kDrives) {
    for (const char* name : {"a", "b", "stale"}) scratch.write(name, "old");
    const Contents before = contents();
    int faults = 0;
    for (;; ++faults) {
      drive = kind;
      drive.renames_until_fault = faults;
      try {
        OutputSet outputs({}, /*force=*/true);
        outputs.stage(scratch / "a").append("new");
        outputs.remove(scratch / "stale");
        for (const char* name : {"new/c", "b"}) outputs.stage(scratch / name).append("new");
        outputs.commit();
        break;
      } catch (const SystemError&) {
        ASSERT_EQ(contents(), before) << faults;
      }
    }
    EXPECT_GE(faults, 4);
    EXPECT_EQ(contents(), (Contents{{"a", "new"}, {"b", "new"}, {"new", ""}, {"new/c", "new"}}));
    fs::remove_all(scratch / "new");
  }
}

}  // namespace
}  // namespace sav
