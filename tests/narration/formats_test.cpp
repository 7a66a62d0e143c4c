#include <fmt/ranges.h>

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

auto says(const char* text) { return Field(&Utterance::text, text); }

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
  for (const char* speech :
       {"350", "10:30 is late", "red --> blue", "keep it <5 mm & >2 mm", "NOTE the gap", "If a<b and c>d, take a[i].",
        "if x<i and y>0", "a<b>c", "if u<v or w>z", "a List<s> of <div> tags"}) {
    const std::string utterances = fmt::format("00:01.000 --> 00:03.000\n{}\n\n00:04.000 --> 00:05.000\nok", speech);
    EXPECT_THAT(read("a.srt", utterances), ElementsAre(says(speech), says("ok")));
    EXPECT_THAT(read("a.vtt", "WEBVTT\n\n" + utterances), ElementsAre(says(speech), says("ok")));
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
  EXPECT_THAT(
      narration,
      ElementsAre(Utterance{{1s, 2s}, "now fold", {{{1s, 1200ms}, "now"}, {{1200ms, 2s}, "fold"}}},
                  Utterance{{2010ms, 3500ms}, "the edge", {{{2010ms, 2500ms}, "the"}, {{2500ms, 3500ms}, "edge"}}},
                  Utterance{{30010ms, 31010ms}, "done"}));
}

TEST(Subtitles, KeepsWhatIsSaidTwice) {
  EXPECT_EQ(read("a.srt", "0:01 --> 0:02\nAgain.\n\n0:02 --> 0:03\nAgain.\n").size(), 2);
}

/// As openai-whisper writes --highlight_words; with `pauses`, as WhisperX does.
std::string highlighted(const std::vector<std::vector<std::string>>& lines, bool pauses) {
  std::string srt;
  double time = 1;
  for (const std::vector<std::string>& line : lines) {
    for (size_t i = 0; i < line.size(); ++i, time += 0.5) {
      std::vector<std::string> words = line;
      words[i] = "<u>" + words[i] + "</u>";
      const auto add = [&](double begin, double end, const std::vector<std::string>& shown) {
        srt += fmt::format("1\n00:00:{:06.3f} --> 00:00:{:06.3f}\n{}{}\n\n", begin, end, pauses ? "[SPEAKER_00]: " : "",
                           fmt::join(shown, " "));
      };
      add(time, time + (pauses ? 0.46 : 0.5), words);
      if (pauses && i + 1 < line.size()) add(time + 0.46, time + 0.5, line);
    }
  }
  return srt;
}

TEST(Subtitles, ReadsAHighlightedLineOnceWithItsWordTimes) {
  for (const bool pauses : {false, true}) {
    const Narration narration =
        read("a.srt", highlighted({{"Knit", "one."}, {"Knit", "one."}, {"Tap", "tap", "tap."}}, pauses));
    ASSERT_THAT(narration, ElementsAre(says("Knit one."), says("Knit one."), says("Tap tap tap.")));
    EXPECT_EQ(narration[2].words.at(1), (Word{{3500ms, pauses ? 3960ms : 4000ms}, "tap"}));
  }
}

TEST(Subtitles, KeepsABoldLineThatIsSaidAgain) {
  EXPECT_EQ(read("a.srt", "0:01 --> 0:02\n<b>Again.</b>\n\n0:02 --> 0:03\n<b>Again.</b>\n").size(), 2);
}

TEST(Subtitles, ReadsTheUnpaddedMillisecondsOfTeams) {
  EXPECT_THAT(read("a.vtt", "WEBVTT\n\n9f1c/12-0\n0:0:2.90 --> 0:0:4.480\n<v Lee, Ann>Fold it.</v>\n"),
              ElementsAre(Utterance{{2090ms, 4480ms}, "Fold it."}));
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
  for (
      const char* text : {
          R"({"segments": [{"start": 1.0, "end": 3.5, "text": " Fold it, gently.", "tokens": [50364, 24609]},
                            {"start": 64, "end": 66, "text": " Now press.", "words": []}]})",
          R"({"transcription": [{"offsets": {"from": 1000, "to": 3500}, "text": " Fold it, gently."},
                                 {"offsets": {"from": 64000, "to": 66000}, "text": " Now press."}]})",
          R"({"chunks": [{"timestamp": [1, 3.5], "text": "Fold it, gently."},
                          {"timestamp": [64, 66], "text": "Now press."}]})",
          R"([{"start": 1, "duration": 2.5, "text": "Fold it, gently."},
               {"start": "1:04", "end": "66", "text": "Now press."}])",
          R"({"segments": [{"start": 1, "end": 3.5, "text": "Fold it, gently.", "avg_logprob": NaN},
                            {"start": 64, "end": 66, "text": "Now press.", "speaker": "SPEAKER_00"}]})",
          R"({"entries": [{"startOffset": "00:00:01.0000000", "endOffset": "00:00:03.5000000", "text": "Fold it, gently."},
                           {"startOffset": "00:01:04", "endOffset": "00:01:06", "text": "Now press."}]})",
      }) {
    EXPECT_EQ(read("a.json", text), kTwoCues) << text;
  }
}

TEST(JsonTranscript, EstimatesTheOpenEndOfALastChunk) {
  EXPECT_THAT(read("a.json", R"({"chunks": [{"timestamp": [4, null], "text": "Now press."}]})"),
              ElementsAre(Utterance{{4s, 5500ms}, "Now press."}));
}

TEST(JsonTranscript, PlacesUntimedAndCorrectedWordsBetweenTheirNeighbours) {
  for (const char* middle : {R"({"word": "250"})", R"({"word": "two-fifty", "start": 1.6, "end": 1.9})"}) {
    const Narration narration =
        read("a.json", fmt::format(R"([{{"start": 0, "end": 9, "text": "Add 250 grams.", "words":
        [{{"word": "Add", "start": 1, "end": 1.5}}, {}, {{"word": "grams.", "start": 2, "end": 3}}]}}])",
                                   middle));
    EXPECT_THAT(narration,
                ElementsAre(Utterance{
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

TEST(JsonTranscript, ReadsACharacterThatTwoTokensShare) {
  const auto transcript = [](std::string_view text) {
    return fmt::format(R"({{"transcription": [{{"offsets": {{"from": 1000, "to": 3000}}, "text": "{}",
                          "tokens": [{{"text": "{}"}}, {{"text": "{}"}}]}}]}})",
                       text, "\xE6\xB4", "\x8B");
  };
  EXPECT_THAT(read("a.json", transcript("洋")), ElementsAre(Utterance{{1s, 3s}, "洋"}));
  EXPECT_THAT([&] { read("a.json", transcript("saut\xE9")); }, fails_with("a.json", "Windows-1252"));
  EXPECT_THAT(read("a.json", R"([{"start": 1, "text": "a\ufffd"}])"), ElementsAre(says("a\uFFFD")));
}

TEST(JsonTranscript, ReadsTheWordsOfPremiereAndYouTube) {
  const Narration expected = {{{1s, 2s}, "Fold it.", {{{1s, 1500ms}, "Fold"}, {{1500ms, 2s}, "it."}}}};
  EXPECT_EQ(read("a.json", R"({"segments": [{"start": 1, "duration": 1, "speaker": "7f3a", "words": [
      {"type": "word", "text": "Fold", "start": 1, "duration": 0.5, "eos": false},
      {"type": "word", "text": "it.", "start": 1.5, "duration": 0.5, "eos": true}]}]})"),
            expected);
  EXPECT_EQ(read("a.json3", R"({"events": [{"tStartMs": 0, "dDurationMs": 9000, "id": 1},
      {"tStartMs": 1000, "dDurationMs": 1000, "segs": [{"utf8": "Fold"}, {"utf8": " it.", "tOffsetMs": 500}]},
      {"tStartMs": 1990, "aAppend": 1, "segs": [{"utf8": "\n"}]}]})"),
            expected);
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
           "start,end,text\n1,3.5,\"<b>Fold it,&nbsp;gently.</b>\"\n64,66,Now press.\n",
           "Text;Start Time;End Time\nFold it, gently.;0:01;0:03,5\nNow press.;1:04;1:06\n",
           "start\tend\ttext\n1000\t3500\tFold it, gently.\n64000\t66000\tNow press.\n",
           "start;end;text\n1000.0;3.5E+03;Fold it, gently.\n64000.0;66000.0;Now press.\n",
           "start,end,speaker,text\n1000,3500,0,\" Fold it, gently.\"\n64000,66000,0,\" Now press.\"\n",
       }) {
    EXPECT_EQ(read("a.csv", text), kTwoCues) << text;
  }
  EXPECT_THAT(read("a.csv", "start,end,text\n1000,1003,Now press.\n"),
              ElementsAre(Utterance{{1000s, 1003s}, "Now press."}));
}

TEST(CsvTranscript, EndsARowByItsWordsOrAtTheNextRow) {
  EXPECT_THAT(read("a.csv", "start,text\n1,Fold it over.\n2,Now press.\n60,Done.\n"),
              ElementsAre(Utterance{{1s, 2s}, "Fold it over."}, Utterance{{2s, 3500ms}, "Now press."},
                          Utterance{{60s, 61s}, "Done."}));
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
  EXPECT_THAT([] { read("a.pdf", "Fold it."); }, fails_with("a.pdf", ".srt"));
  EXPECT_THAT([] { read("a.docx", "PK"); }, fails_with("Word", ".vtt"));
}

constexpr const char* kTelemetry =
    "1\n00:00:00,000 --> 00:00:00,033\n<font size=\"28\">FrameCnt: 1, DiffTime: 33ms\n[iso: 100] [fnum: 1.7]</font>\n";

TEST(ReadNarration, RefusesADronesTelemetry) {
  EXPECT_THAT([] { read("DJI_0001.SRT", kTelemetry); }, fails_with("DJI_0001.SRT", "not speech"));
}

TEST(HoldsNarration, TellsTranscriptsFromOtherFilesBesideAVideo) {
  const auto holds = [](const char* name, std::string_view text) {
    return holds_narration(testing::Scratch().write(name, text));
  };
  EXPECT_TRUE(holds("a.txt", "0:01 Fold it, gently.\n0:04 Now press.\n"));
  EXPECT_TRUE(holds("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nSet ISO 100 and turn GPS off.\n"));
  EXPECT_TRUE(holds("a.srt", "damaged, which its reader reports"));
  EXPECT_FALSE(holds("a.SRT", kTelemetry));
  EXPECT_FALSE(holds("a.SRT", "1\n00:00:01,000 --> 00:00:02,000\nHOME(8.1,47.2) 2019.05.04\nGPS(8.1,47.2,16)\n"));
  EXPECT_FALSE(holds("a.txt", "Bring a second battery.\n"));
  EXPECT_FALSE(holds("a.txt", "caf\xE9 notes\n"));
  EXPECT_FALSE(holds("a.txt", "Chapters\n0:00 Intro\n0:45 Cutting the board\n3:10 Glue\n"));
  EXPECT_FALSE(holds("aM01.XML", "<NonRealTimeMeta/>"));
}

}  // namespace
}  // namespace sav
