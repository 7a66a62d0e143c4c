// The forms that editors, meetings and video sites save, and the speakers' names in them.

#include <fmt/ranges.h>

#include "narration/narration.h"
#include "print.h"
#include "support/matchers.h"
#include "support/scratch.h"

namespace sav {
namespace {

using namespace std::chrono_literals;
using testing::fails_with;

Narration read(const char* name, std::string_view text) { return read_narration(testing::Scratch().write(name, text)); }

const Narration kTwoCues = {{{1s, 3s}, "Fold it, gently."}, {{64s, 66s}, "Now press."}};
const Narration kWithoutEnds = {{{1s, 3s}, "Fold it, gently."}, {{64s, 65500ms}, "Now press."}};
const Narration kWithWordTimes = {{{1s, 2s}, "Fold it.", {{{1s, 1500ms}, "Fold"}, {{1500ms, 2s}, "it."}}}};

TEST(TimedText, ReadsPassagesWithBothTimes) {
  for (const char* text : {
           "0:00:01.000,0:00:03.000\nFold it,\ngently.\n\n0:01:04.000,0:01:06.000\n>> Now press.\n",
           "[00:01.000 --> 00:03.000]  Fold it, gently.\n[01:04.000 --> 01:06.000]  Now press.\n",
           "Detected language 'en'\n[1.00s -> 3.00s]  Fold it, gently.\n[64.00s -> 66.00s]  Now press.\n",
           "1.0\t3.0\t[[SPEAKER_00]]Fold it, gently.\n64.0\t66.0\t[[SPEAKER_01]]Now press.\n",
           "00:00:01:00 - 00:00:03:00\nUnknown\nFold it, gently.\n\n00:01:04:00 - 00:01:06:00\nAnn Lee\nNow press.\n",
           "00;00;01;00 - 00;00;03;00\nFold it,\ngently.\n\n00;01;04;00 - 00;01;06;00\nNow press.\n",
           "[00:00:01:00 - 00:00:03:00]\nSpeaker 1\n Fold it, gently.\n[00:01:04:00 - 00:01:06:00]\n (...) Now press.",
           "Lesson 4\n0:0:1.0 --> 0:0:3.0\nLee, Ann\nFold it, gently.\n0:1:4.0 --> 0:1:6.0\nBo Kim\nNow press.\n",
           "1\n00:00:01,000 --> 00:00:03,000\nFold it, gently.\n\n2\n00:01:04,000 --> 00:01:06,000\nNow press.\n",
           "0:01-0:03 Fold it, gently.\n1:04 – 1:06: Now press.",
           "Start\tEnd\tText\n1\t3\tFold it, gently.\n64\t66\tNow press.\n",
       }) {
    EXPECT_EQ(read("a.txt", text), kTwoCues) << text;
  }
  EXPECT_EQ(read("a.sbv", "0:00:01.000,0:00:03.000\nFold it,[br]gently.\n\n0:01:04.000,0:01:06.000\nNow press."),
            kTwoCues);
}

TEST(TimedText, ReadsPassagesWithAStartAlone) {
  for (const char* text : {
           "Transcript\n0:01\nFold it, gently.\n1:04\nNow press.\n",
           "0:011 secondFold it, gently.\nChapter 2: Pressing\n1:041 minute, 4 secondsNow press.\n",
           "0:01\n1 second\nFold it, gently.\n1:04\n1 minute, 4 seconds\nNow press.\n",
           "[by:whisper.cpp]\n[00:01.00] Fold it, gently.\n[01:04.00] Now press.\n",
           "00:00:01:00\tFold it, gently.\n00:01:04:00\tNow press.\n",
           "Ann Lee\n00:01\nFold it, gently.\nBo Kim\n01:04\nNow press.\n",
           "Ann\u00A0Lee\u00A00:01\nFold it, gently.\nBo Kim\u00A0 1:04\nNow press.\n",
           "(0:01) Fold it,\ngently.\n(1:04) Now press.\n",
           "[ann's tablet] 00:00:01\nFold it, gently.\n\n[Bo Kim] 00:01:04\nNow press.\n",
           "Lesson 4\nMay 4, 2026, 13:47\n1m 9s\n\nAnn Lee   0:01\nFold it,\ngently.\n\nKim, Bo 1:04\nNow press.\n",
           "Bo started transcription\nBo 0:01\nFold it, gently.\nBo 1:04\nNow press.\nBo stopped transcription",
           "0:01, Fold it, gently.\n1:04 - Now press.\n",
       }) {
    EXPECT_EQ(read("a.txt", text), kWithoutEnds) << text;
  }
}

TEST(TimedText, KeepsSpeechThatLooksLikeATimeOrAName) {
  for (const std::string speech : {"10:30 is late", "set the timer to 1:30", "350", "1:30 - 2:00 is enough",
                                   "1.5 2.5 or 3.5 mm", "New York\nis big", "speaker\nwire"}) {
    const Narration narration = read("a.txt", "0:01\n" + speech + "\n0:04\nand so\non\n");
    std::string expected = speech;
    std::ranges::replace(expected, '\n', ' ');
    EXPECT_EQ(narration.at(0).text, expected);
    EXPECT_EQ(narration.at(1).text, "and so on");
  }
}

TEST(TimedText, TakesALoneTimeForSpeechAmongPairs) {
  EXPECT_EQ(read("a.sbv", "0:00:01.000,0:00:03.000\nwait until\n10:30\n\n0:00:04.000,0:00:05.000\nok").at(0).text,
            "wait until 10:30");
}

TEST(TimedText, NamesTheCause) {
  EXPECT_THAT([] { read("a.txt", "Fold it.\nNow press.\n"); }, fails_with("a.txt", "has no times", ".srt"));
  EXPECT_THAT([] { read("a.txt", "0:01 Fold it.\n0:61 Press.\n"); }, fails_with("line 2"));
  EXPECT_THAT([] { read("a.txt", "0:011 SekundeFalten.\n"); }, fails_with("line 1"));
}

TEST(Ass, ReadsDialogueWithoutOverrides) {
  EXPECT_EQ(read("a.ass",
                 "[Script Info]\n[V4+ Styles]\nFormat: Name, Fontname\n[Events]\n"
                 "Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
                 "Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,check this\n"
                 "Dialogue: 0,0:00:01.00,0:00:03.00,Default,Ann,0,0,0,,{\\i1}Fold{\\i0} it,\\Ngently.{sic}\n"
                 "Dialogue: 0,0:01:04.00,0:01:06.00,Default,,0,0,0,,{\\p1}m 0 0 l 9 9{\\p0}Now\\hpress.\n"),
            kTwoCues);
  const std::string head = "[Events]\nFormat: Start, End, Text\n";
  EXPECT_EQ(read("a.ssa", head + "Dialogue: 0:00:01.00,0:00:02.00,{\\k50}Fold {\\kf50}it.\n"), kWithWordTimes);
  EXPECT_EQ(read("a.ass", head + "Dialogue: 0:00:01.00,0:00:01.50,{\\u1}Fold{\\r} it.\n"
                                 "Dialogue: 0:00:01.50,0:00:02.00,Fold {\\u1}it.{\\r}\n"),
            kWithWordTimes);
  EXPECT_THAT([&] { read("a.ass", head + "Dialogue: 0:00:01.00,Fold it.\n"); }, fails_with("line 3"));
}

TEST(XmlCaptions, ReadsTtmlAndYouTube) {
  for (const char* text : {
           R"(<tt><head><metadata><p>Title</p></metadata></head><body><div>
              <p begin="00:00:01.000" end="00:00:03.000"><span>Fold</span> <span>it,<br/>gently.</span></p>
              <p begin="64s" dur="2000ms">Now
                 press.<metadata>by Ann</metadata></p></div></body></tt>)",
           R"(<tt:tt ttp:tickRate="10"><tt:body><tt:div><tt:p begin="10t" end="30t">Fold it, gently.</tt:p></tt:div>
              <tt:div begin="1m"><tt:p begin="4s" end="6s">Now press.</tt:p></tt:div></tt:body></tt:tt>)",
           R"(<timedtext format="3"><body><p t="1000" d="2000">Fold it, gently.</p><p t="2990" a="1"> </p>
              <p t="64000" d="2000">Now press.</p></body></timedtext>)",
           R"(<transcript><text start="1" dur="2">Fold it,&amp;#32;gently.</text>
              <text start="64" dur="2">Now press.</text></transcript>)",
       }) {
    EXPECT_EQ(read("a.xml", text), kTwoCues) << text;
  }
  EXPECT_EQ(
      read("a.srv3", R"(<timedtext><body><p t="1000" d="1000"><s>Fold</s><s t="500"> it.</s></p></body></timedtext>)"),
      kWithWordTimes);
}

TEST(XmlCaptions, CountsFramesAtTheRateThatTheFileStates) {
  const auto begin = [](std::string_view parameters) {
    return read("a.ttml", fmt::format(R"(<tt {}><body><p begin="00:10:00:12" dur="2s">Hi</p></body></tt>)", parameters))
        .at(0)
        .span.begin;
  };
  EXPECT_EQ(begin(R"(ttp:frameRate="24")"), 600'500ms);
  const std::string ntsc = R"(ttp:frameRate="30" ttp:frameRateMultiplier="1000 1001" ttp:timeBase="smpte")";
  EXPECT_EQ(begin(ntsc), 601'000'400us);                                  // Frame 18012.
  EXPECT_EQ(begin(ntsc + R"( ttp:dropMode="dropNTSC")"), 600'399'800us);  // Frame 17994.
}

TEST(XmlCaptions, NamesTheCause) {
  EXPECT_THAT([] { read("a.ttml", "<tt>\n<body></tt>"); }, fails_with("line 2", "not valid XML"));
  EXPECT_THAT([] { read("a.xml", "<xmeml/>"); }, fails_with("neither TTML"));
  EXPECT_THAT([] { read("a.ttml", "<tt><body><p>Hi</p></body></tt>"); }, fails_with("caption 1", "no times"));
  EXPECT_THAT([] { read("a.ttml", R"(<tt><body><p begin="soon">Hi</p></body></tt>)"); }, fails_with("soon"));
}

std::string said_in(const std::vector<std::string>& utterances) {
  std::string vtt = "WEBVTT\n\n";
  for (size_t i = 0; i < utterances.size(); ++i)
    vtt += fmt::format("0:{:02} --> 0:{:02}\n{}\n\n", 2 * i, 2 * i + 1, utterances[i]);
  std::vector<std::string> texts;
  for (const Utterance& utterance : read("a.vtt", vtt)) texts.push_back(utterance.text);
  return fmt::to_string(fmt::join(texts, " "));
}

TEST(Speakers, TakesNamesForLabels) {
  for (const std::vector<std::string>& utterances : std::vector<std::vector<std::string>>{
           {"Ann Lee: Fold it.", "Ann Lee: Note: it tears.", "Bo: Why?"},
           {"Ann: Fold it.", "Bo: Note: it tears.", "Why?"},
           {"Lee, Ann (she/her): Fold it.", "Note: it tears.", "Lee, Ann (she/her): Why?"},
           {"ann's tablet: Fold it.", "ann's tablet: Note: it tears.", "Émile Roy: Why?"},
           {"张伟：Fold it.", "张伟：Note: it tears.", "张伟：Why?"},
           {"Ann\u00A0Lee\u00A0:\u00A0Fold it.", "Ann Lee: Note: it tears.", "Why?"},
           {"Ann van Dijk: Fold it.", "Bo - Acme Tools, Sales Team: Note: it tears.",
            "Bo - Acme Tools, Sales Team: Why?"},
           {"NAR: Fold it.", "Note: it tears.", "Why?"},
           {"Fold it.", "Note: it tears.", "Speaker 2: Why?"},
           {"- ANN: Fold it.\n- BO: Note: it tears.", ">> SPEAKER_01: Why?"},
       }) {
    EXPECT_EQ(said_in(utterances), "Fold it. Note: it tears. Why?") << utterances[0];
  }
}

TEST(Speakers, KeepsWhatIsSaidBeforeAColon) {
  for (const std::vector<std::string>& utterances : std::vector<std::vector<std::string>>{
           {"Step one: Fold it.", "Step two: Press.", "Step 3: Wait."},
           {"Note: It tears.", "Note: It burns.", "WARNING: Hot.", "Pro Tip: Wait."},
           {"Flour: two cups.", "Sugar: One cup.", "Brown Rice: 200 grams."},
           {"Left hand: Hold it.", "Left hand: Turn it.", "Right hand: Pull."},
           {"Welcome to Bike School: Today we ride.", "Hop on."},
           {"Bike School: Lesson one.", "Hop on.", "Pedal."},
           {"Layer 1: Glue.", "Layer 2: Cloth."},
           {"Here is the trick: Wait.", "The ratio is 3:1.", "std::vector grows."},
           {"Fold it.", "Press.", "Merke: Es reißt.", "Wait.", "Merke: Es brennt."},
       }) {
    EXPECT_EQ(said_in(utterances), fmt::to_string(fmt::join(utterances, " ")));
  }
}

}  // namespace
}  // namespace sav
