#include "corpus/corpus.h"

#include "core/files.h"
#include "corpus/corpus_writer.h"
#include "support/matchers.h"
#include "support/scratch.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using testing::fails_with;

CorpusManifest manifest() {
  return {{{{"frames", {"pictures", "", "1", "whole", "mean"}}, {"text", {"words", "", "2", "plain", "mean"}}},
           {{"frames", {{"per_second", 2}}}, {"text", {{"per_token", false}}}},
           {2, 1}},
          {{"min_s", 2.0}},
          "classifier"};
}

class Corpora : public ::testing::Test {
 protected:
  void add(CorpusWriter& writer, const std::string& key, bool narrated) const {
    const at::Tensor measure = at::zeros({6});
    Shelf(root / "frames").save(key, FrameFeatures{picture, picture, measure, measure, measure, measure}.to_tensors());
    VideoRecord record{key + "\xff.mp4",
                       {{{0s, 1s}, 0.25, true}, {{1s, 3s}, 0.75}},
                       {{{0s, 3s}, 0.5}},
                       "frames/" + key + ".safetensors"};
    if (narrated) {
      Shelf(root / "text").save(key, {{"states", picture}});
      record.speech = {{{0s, 1s}, {2s, 3s}}, {0, 2, 6}, "text/" + key + ".safetensors"};
    }
    writer.add(key, record, {"jpeg", ""});
  }

  testing::Scratch scratch;
  fs::path root = scratch / "corpus";
  FeatureStore store{root};
  at::Tensor picture = at::randn({6, 4}).to(at::kHalf);
};

TEST_F(Corpora, GivesBackWhatWasAddedEvenAfterAMove) {
  CorpusWriter writer(store, manifest());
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
  EXPECT_TRUE(video.speech.rows_of(1).equal(picture.slice(0, 2)));
  EXPECT_FALSE(corpus.load("b").speech.states.defined());
}

TEST_F(Corpora, NamesADamagedFile) {
  CorpusWriter writer(store, manifest());
  for (const char* shelf : {"videos", "frames", "text"}) {
    add(writer, "a", true);
    const fs::path file = root / shelf / "a.safetensors";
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
  (others["--classifier"] = manifest()).classifier = "another";
  (others["shots.min_s=2"] = manifest()).shot_settings["min_s"] = 1.0;
  (others["frames.per_second=2"] = manifest()).info.settings["frames"]["per_second"] = 4;
  (others["text.encoder=words"] = manifest()).info.encoders["text"].weights = "3";
  for (const auto& [remedy, other] : others) {
    fs::remove(root / "corpus.json");
    CorpusWriter first(store, manifest()), second(store, other);
    add(first, "a", true);
    EXPECT_THAT([&] { add(second, "b", true); }, fails_with(remedy));
    EXPECT_THAT(Corpus(root).keys(), ElementsAre("a"));
  }
}

}  // namespace
}  // namespace sav
