#include "samples/corpus.h"

#include "core/files.h"
#include "samples/corpus_writer.h"
#include "support/matchers.h"
#include "support/scratch.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using testing::fails_with;

CorpusManifest manifest() {
  return {{{{"frames", {"pictures", "", "1", "whole"}}, {"text", {"words", "", "2", "plain"}}},
           {{"frames", {{"per_second", 2}}}, {"text", {{"per_token", false}}}},
           {2, 1}},
          {{"min_s", 2.0}},
          "classifier"};
}

class Corpora : public ::testing::Test {
 protected:
  void add(CorpusWriter& writer, const std::string& key, bool narrated) const {
    const at::Tensor measure = at::zeros({6});
    CacheFolder(root / "frames")
        .save(key, to_arrays(FrameFeatures{picture, picture, measure, measure, measure, measure}.to_tensors()));
    VideoRecord record{key + "\xff.mp4",
                       {{{0s, 1s}, 0.25, true}, {{1s, 3s}, 0.75}},
                       {{{0s, 3s}, 0.5}},
                       "frames/" + key + ".safetensors"};
    if (narrated) {
      CacheFolder(root / "text").save(key, to_arrays({{"states", picture}}));
      record.narration = {{{0s, 1s}, {2s, 3s}}, {0, 2, 6}, "text/" + key + ".safetensors"};
    }
    writer.add(key, record, {"jpeg", ""});
  }

  testing::Scratch scratch;
  fs::path root = scratch / "corpus";
  Cache cache{root};
  at::Tensor picture = at::randn({6, 4}).to(at::kHalf);
};

TEST_F(Corpora, GivesBackWhatWasAddedEvenAfterAMove) {
  CorpusWriter writer(cache, manifest());
  add(writer, "b", false);
  EXPECT_FALSE(Corpus(root).info().encoders.contains("text"));
  add(writer, "a", true);
  fs::rename(root, scratch / "moved");

  const Corpus corpus(scratch / "moved");
  EXPECT_THAT(corpus.keys(), ElementsAre("a", "b"));
  EXPECT_EQ(corpus.info().encoders.at("text").name, "words");
  EXPECT_EQ(corpus.info().rate.fps(), 2);
  const CorpusVideo video = corpus.load("a");
  EXPECT_EQ(video.source, "a\xff.mp4");
  EXPECT_EQ(video.duration, 3s);
  EXPECT_TRUE(video.shots.at(0).card);
  EXPECT_EQ(video.shots.at(1).p_ego, 0.75);
  EXPECT_EQ(video.clips.size(), 1);
  EXPECT_TRUE(video.frames.picture.equal(picture));
  EXPECT_TRUE(video.narration.rows_of(1).equal(picture.slice(0, 2)));
  EXPECT_FALSE(corpus.load("b").narration.states.defined());
}

TEST_F(Corpora, NamesADamagedFile) {
  CorpusWriter writer(cache, manifest());
  for (const char* folder : {"videos", "frames", "text"}) {
    add(writer, "a", true);
    const fs::path file = root / folder / "a.safetensors";
    fs::resize_file(file, fs::file_size(file) - 1);
    EXPECT_THAT([&] { return Corpus(root).load("a"); }, fails_with(file.string(), "sav-pseudolabel"));
  }
  write_file(root / "corpus.json", R"({"format": "sav-corpus", "version": 1})");
  EXPECT_THAT([&] { return Corpus(root); }, fails_with("corpus.json: is damaged"));
  write_file(root / "corpus.json", R"({"format": "sav-corpus", "version": 2})");
  EXPECT_THAT([&] { return Corpus(root); }, fails_with("upgrade"));
}

TEST_F(Corpora, AStoreWithoutVideosIsNoCorpus) {
  EXPECT_THAT([&] { return Corpus(root); }, fails_with("is not a corpus"));
}

TEST_F(Corpora, OfTwoWritersThatDifferTheFirstToAddWins) {
  std::map<std::string, CorpusManifest> others;
  (others["`classifier`"] = manifest()).classifier = "another";
  (others["shots.min_s=2"] = manifest()).shot_settings["min_s"] = 1.0;
  (others["frames.per_second=2"] = manifest()).info.settings["frames"]["per_second"] = 4;
  (others["text.encoder=words"] = manifest()).info.encoders["text"].weights = "3";
  for (const auto& [remedy, other] : others) {
    fs::remove(root / "corpus.json");
    CorpusWriter first(cache, manifest()), second(cache, other);
    add(first, "a", true);
    EXPECT_THAT([&] { add(second, "b", true); }, fails_with(remedy));
    EXPECT_THAT(Corpus(root).keys(), ElementsAre("a"));
  }
}

}  // namespace
}  // namespace sav
