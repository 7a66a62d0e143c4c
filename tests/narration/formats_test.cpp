#include "narration/narration.h"
#include "print.h"
#include "support/matchers.h"
#include "support/scratch.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using testing::fails_with;
using ::testing::Field;
using ::testing::IsEmpty;

Narration read(const char* name, std::string_view text) { return read_narration(testing::Scratch().write(name, text)); }

auto says(const char* text) { return Field(&Cue::text, text); }

const Narration kTwoCues = {{{1s, 3500ms}, "Fold it, gently."}, {{64s, 66s}, "Now press."}};

TEST(Subtitles, ReadsEveryWayOfSavingTheSameCues) {
  for (const char* text : {
           "1\n00:00:01,000 --> 00:00:03,500\nFold it,\ngently.\n\n2\n00:01:04,000 --> 00:01:06,000\nNow press.\n\n",
           "\xEF\xBB\xBF"
           "1\r\n0:00:01.0-->0:00:03.5 X1:4\r\nFold it, gently. \r\n2\r\n00:01:04,000 --> 00:01:06,000\r\nNow press.",
           "1\n\n00:00:01,000 --> 00:00:03,500\n\nFold it, gently.\n\n\n2\n\n00:01:04,000 --> 00:01:06,000\n\nNow "
           "press.",
           "00:00:01,000 --> 00:00:03,500\n{\\an8}<I>Fold</I> it,<br/>gently.\n\n"
           "00:01:04,000 --> 00:01:06,000\n<font color=\"red\">Now press.</font>\n\n3\n",
           "WEBVTT - take 2\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nintro\n00:01.000 --> 00:03.500 line:0\n"
           "<v.loud Ann Lee>Fold it, gently.</v>\n\nNOTE was\n00:00:09.000 before\n\nstep 2\n"
           "01:04.000 --> 01:06.000\nNow&nbsp;press.\n\nNOTE the end",
       }) {
    EXPECT_EQ(read("a.srt", text), kTwoCues) << text;
    EXPECT_EQ(read("a.VTT", text), kTwoCues) << text;
  }
}

TEST(Subtitles, KeepsSpeechThatLooksLikeSyntax) {
  for (const char* speech : {"350", "10:30 is late", "red --> blue", "keep it <5 mm & >2 mm", "NOTE the gap"}) {
    const std::string cues = fmt::format("00:01.000 --> 00:03.000\n{}\n\n00:04.000 --> 00:05.000\nok", speech);
    EXPECT_THAT(read("a.srt", cues), ElementsAre(says(speech), says("ok")));
    EXPECT_THAT(read("a.vtt", "WEBVTT\n\n" + cues), ElementsAre(says(speech), says("ok")));
  }
}

TEST(Subtitles, DecodesEntitiesOnce) {
  EXPECT_THAT(read("a.vtt", "WEBVTT\n\n00:01.000 --> 00:03.000\nit&#39;s pur&#xE9;e &amp;amp; &lt;i&gt; &#xD800;"),
              ElementsAre(says("it's purée &amp; <i> &#xD800;")));
}

TEST(Subtitles, CountsEachWordOfRollingCaptionsOnce) {
  const Narration narration = read("a.vtt",
                                   "WEBVTT\n\n00:01.000 --> 00:02.000 align:start\n \nnow<00:00:01.200><c> fold</c>\n\n"
                                   "00:02.000 --> 00:02.010\nnow fold\n \n\n"
                                   "00:02.010 --> 00:30.000\nnow fold\nthe<00:00:02.500><c> edge</c>\n\n"
                                   "00:30.000 --> 00:30.010\nthe edge\n \n\n"
                                   "00:30.010 --> 00:59.000\nthe edge\ndone\n");
  EXPECT_THAT(narration,
              ElementsAre(Cue{{1s, 2s}, "now fold", {{{1s, 1200ms}, "now"}, {{1200ms, 2s}, "fold"}}},
                          Cue{{2010ms, 3500ms}, "the edge", {{{2010ms, 2500ms}, "the"}, {{2500ms, 3500ms}, "edge"}}},
                          Cue{{30010ms, 31010ms}, "done"}));
}

TEST(Subtitles, KeepsWhatIsSaidTwice) {
  EXPECT_EQ(read("a.srt", "0:01 --> 0:02\nAgain.\n\n0:02 --> 0:03\nAgain.\n").size(), 2);
}

TEST(Subtitles, NamesTheLineOfDamagedTimes) {
  for (const char* times : {"00:00:04,000 -> 00:00:05,000", "00:00:04,000 --> ", "00:00:61,000 --> 00:01:05,000",
                            "00:00:04", "-00:00:04,000 --> 00:00:05,000", "101:00:00,000 --> 101:00:01,000"}) {
    EXPECT_THAT([&] { read("a.srt", fmt::format("1\n00:00:01,000 --> 00:00:02,000\nHi\n\n2\n{}\nHo", times)); },
                fails_with("a.srt", "line 6"))
        << times;
  }
  EXPECT_THAT([] { read("a.srt", "Just some words."); }, fails_with("no line of times"));
}

TEST(JsonTranscript, ReadsEachWhisper) {
  for (const char* text : {
           R"({"segments": [{"start": 1.0, "end": 3.5, "text": " Fold it, gently.", "tokens": [50364, 24609]},
                            {"start": 64, "end": 66, "text": " Now press.", "words": []}]})",
           R"({"transcription": [{"offsets": {"from": 1000, "to": 3500}, "text": " Fold it, gently."},
                                 {"offsets": {"from": 64000, "to": 66000}, "text": " Now press."}]})",
           R"({"chunks": [{"timestamp": [1, 3.5], "text": "Fold it, gently."},
                          {"timestamp": [64, 66], "text": "Now press."}]})",
           R"([{"start": 1, "duration": 2.5, "text": "Fold it, gently."},
               {"start": "1:04", "end": "66", "text": "Now press."}])",
       }) {
    EXPECT_EQ(read("a.json", text), kTwoCues) << text;
  }
}

TEST(JsonTranscript, EstimatesTheOpenEndOfALastChunk) {
  EXPECT_THAT(read("a.json", R"({"chunks": [{"timestamp": [4, null], "text": "Now press."}]})"),
              ElementsAre(Cue{{4s, 5500ms}, "Now press."}));
}

TEST(JsonTranscript, PlacesUntimedAndCorrectedWordsBetweenTheirNeighbours) {
  for (const char* middle : {R"({"word": "250"})", R"({"word": "two-fifty", "start": 1.6, "end": 1.9})"}) {
    const Narration narration =
        read("a.json", fmt::format(R"([{{"start": 0, "end": 9, "text": "Add 250 grams.", "words":
        [{{"word": "Add", "start": 1, "end": 1.5}}, {}, {{"word": "grams.", "start": 2, "end": 3}}]}}])",
                                   middle));
    EXPECT_THAT(narration,
                ElementsAre(Cue{
                    {1s, 3s}, "Add 250 grams.", {{{1s, 1500ms}, "Add"}, {{1500ms, 2s}, "250"}, {{2s, 3s}, "grams."}}}));
  }
}

TEST(JsonTranscript, JoinsTokensIntoWords) {
  const Narration narration = read("a.json", R"({"transcription": [
      {"offsets": {"from": 0, "to": 2000}, "text": " Knead it.", "tokens": [
          {"text": "[_BEG_]", "offsets": {"from": 0, "to": 0}}, {"text": " Kne", "offsets": {"from": 100, "to": 400}},
          {"text": "ad", "offsets": {"from": 400, "to": 600}}, {"text": " it", "offsets": {"from": 700, "to": 900}},
          {"text": ".", "offsets": {"from": 900, "to": 1000}}]}]})");
  EXPECT_THAT(narration.at(0).words, ElementsAre(Word{{100ms, 600ms}, "Knead"}, Word{{700ms, 1s}, "it."}));
}

TEST(JsonTranscript, NamesWhatIsMissing) {
  EXPECT_THAT([] { read("a.json", R"({"text": "Fold it."})"); }, fails_with("a.json", "timestamps"));
  EXPECT_THAT([] { read("a.json", R"([{"start": 1, "text": "a"}, 7])"); }, fails_with("segment 2", "start"));
  EXPECT_THAT([] { read("a.json", R"([{"start": 1, "text": 7}])"); }, fails_with("segment 1", "text"));
  EXPECT_THAT([] { read("a.json", R"([{"start": 1e300, "text": "a"}])"); }, fails_with("not a time"));
}

TEST(CsvTranscript, ReadsSecondsClocksAndMilliseconds) {
  for (const char* text : {
           "video,start_s,end_s,text\n7,1,3.5,\"Fold it, gently.\"\n7,64,66,Now press.\n",
           "Text;Start Time;End Time\nFold it, gently.;0:01;0:03,5\nNow press.;1:04;1:06\n",
           "start\tend\ttext\n1000\t3500\tFold it, gently.\n64000\t66000\tNow press.\n",
           "start;end;text\n1000.0;3.5E+03;Fold it, gently.\n64000.0;66000.0;Now press.\n",
           "start,end,speaker,text\n1000,3500,0,\" Fold it, gently.\"\n64000,66000,0,\" Now press.\"\n",
       }) {
    EXPECT_EQ(read("a.csv", text), kTwoCues) << text;
  }
  EXPECT_THAT(read("a.csv", "start,end,text\n1000,1003,Now press.\n"), ElementsAre(Cue{{1000s, 1003s}, "Now press."}));
}

TEST(CsvTranscript, EndsARowByItsWordsOrAtTheNextRow) {
  EXPECT_THAT(read("a.csv", "start,text\n1,Fold it over.\n2,Now press.\n60,Done.\n"),
              ElementsAre(Cue{{1s, 2s}, "Fold it over."}, Cue{{2s, 3500ms}, "Now press."}, Cue{{60s, 61s}, "Done."}));
}

TEST(CsvTranscript, AsksForTheUnitWhenThePaceDoesNotTell) {
  EXPECT_THAT([] { read("a.csv", "start,text\n0,Fold it.\n900,Press.\n"); }, fails_with("start_s or start_ms"));
  EXPECT_EQ(read("a.csv", "start_ms,text\n0,Fold it.\n900,Press.\n").at(1).span.begin, 900ms);
  EXPECT_EQ(read("a.csv", "start_s,text\n0,Fold it.\n900,Press.\n").at(1).span.begin, 900s);
  EXPECT_THAT([] { read("a.csv", "start_s,end_ms,text\n1,2000,Fold it.\n"); }, fails_with("differ in unit"));
}

TEST(CsvTranscript, RefusesSeveralVideos) {
  EXPECT_THAT([] { read("a.csv", "video,start,text\na,1,Fold.\nb,2,Press.\n"); },
              fails_with("line 3", "several videos"));
}

TEST(ReadNarration, GivesNothingForAFileWithoutSpeech) {
  EXPECT_THAT(read("a.srt", "\n"), IsEmpty());
  EXPECT_THAT(read("a.srt", "1\n00:00:01,000 --> 00:00:09,000\n[Music]\n"), IsEmpty());
  EXPECT_THAT(read("a.vtt", "WEBVTT\n"), IsEmpty());
  EXPECT_THAT(read("a.json", R"({"text": "", "segments": []})"), IsEmpty());
  EXPECT_THAT(read("a.tsv", "start\tend\ttext\n"), IsEmpty());
}

TEST(ReadNarration, ListsTheFormatsForAnUnknownOne) {
  EXPECT_THAT([] { read("a.txt", "Fold it."); }, fails_with("a.txt", ".srt"));
}

}  // namespace
}  // namespace sav
