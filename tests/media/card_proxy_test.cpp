#include "media/probe/card_proxy.h"

#include "media/probe/probe.h"
#include "media/studio.h"

namespace sav::testing {
namespace {

namespace fs = std::filesystem;

class CardProxy : public Studio {
 protected:
  fs::path recording = make("take.mp4", pattern("25", 2) + kH264);

  fs::path proxy(const std::string& options) { return make("take.LRV", "-i take.mp4 -s 80x46 " + options + " -f mp4"); }
  bool is_found() { return find_card_proxy(probe(recording)).has_value(); }
};

TEST_F(CardProxy, IsFoundUnderTheNamesThatCamerasGive) {
  const fs::path small = proxy("");
  const std::vector<std::pair<std::string, std::string>> cards = {
      {"1/GX010123.MP4", "1/GL010123.LRV"},
      {"2/GOPR0123.MP4", "2/GOPR0123.LRV"},
      {"3/gh010123.mp4", "3/gl010123.lrv"},
      {"4/DJI_0001.MP4", "4/DJI_0001.lrf"},
      {"5/M4ROOT/CLIP/C0001.MP4", "5/M4ROOT/SUB/C0001S03.MP4"},
      {"6/XDROOT/Clip/A001.MXF", "6/XDROOT/Sub/A001S03.MP4"},
      {"7/C0001.MP4", "7/C0001S03.MP4"}};
  for (const auto& [name, proxy_name] : cards) {
    const fs::path own = small.parent_path() / name, copy = small.parent_path() / proxy_name;
    for (const auto& [from, to] : {std::pair(recording, own), std::pair(small, copy)}) {
      EXPECT_EQ(card_proxy_path(own), fs::path());
      fs::create_directories(to.parent_path());
      fs::copy_file(from, to);
    }
    EXPECT_EQ(find_card_proxy(probe(own)).value_or(MediaInfo()).path, copy);
  }
}

TEST_F(CardProxy, IsPassedOverUnlessItHoldsTheSameFootageWhole) {
  for (const std::string options : {"-t 1.5", "-vf negate", "-vf hflip,vflip", "-aspect 1:1", "-s 160x90"}) {
    proxy(options);
    EXPECT_FALSE(is_found()) << options;
  }
  const fs::path whole = proxy("-crf 5");
  EXPECT_TRUE(is_found());
  fs::rename(damage_packet(whole, 1), whole);
  EXPECT_FALSE(is_found());
  fs::resize_file(whole, 100);
  EXPECT_FALSE(is_found());
}

}  // namespace
}  // namespace sav::testing
