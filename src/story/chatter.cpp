#include "story/chatter.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <regex>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spdlog/spdlog.h>

#include "core/log_odds.h"
#include "narration/words.h"
#include "story/restatement.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

std::string plain_text(std::string_view text) { return fmt::to_string(fmt::join(normalized_words(text), " ")); }

/// A sentence, as the phrases that it was said in.
struct SaidLine {
  std::span<SpokenPhrase> phrases;
  double odds = 0;  ///< Log-odds of chatter.

  [[nodiscard]] const RatedSentence& sentence() const { return *phrases.front().sentence; }
  [[nodiscard]] TimeSpan span() const { return {phrases.front().span.begin, phrases.back().span.end}; }
};

std::vector<SaidLine> lines_of(std::span<SpokenPhrase> phrases) {
  std::vector<SaidLine> lines;
  for (auto phrase = phrases.begin(); phrase != phrases.end(); ++phrase) {
    if (phrase->sentence == nullptr || !phrase->fault.empty()) continue;
    if (lines.empty() || &lines.back().sentence() != phrase->sentence) lines.push_back({{phrase, phrase}});
    lines.back().phrases = {lines.back().phrases.begin(), std::next(phrase)};
  }
  return lines;
}

/// What people say on a set, and hardly ever to a viewer.
bool is_set_talk(const std::string& text) {
  static const std::regex patterns(
      R"(((ok|okay|oh|no|sorry|wait|so|right|alright) )*((let me|lemme|can i|can we) (just )?((say|take|do|try) (that|it) (one |bit |line )?again|start over|start again|go again|rephrase that)|)"
      R"(scratch that|edit that out|(are we|are you|is it|is this|is this thing) (still )?(rolling|recording)|thats a wrap|did (we|you) get (it|that)|where was i)|)"
      R"((ok|okay|alright) cut( i .*)?)");
  return std::regex_match(text, patterns);
}

/// The heads read no punctuation, and so miss a question that waits for an answer.
bool asks_someone_present(const std::string& text) {
  static const std::regex patterns(
      R"(^((ah|oh|hey|and) )?(is (that|the|my)|are my|was that|would you|could you|shall|did i|do i|hows the)\b|\b((didnt|dont|havent|am) i|(cant|would|will|could) you)$)");
  return text.ends_with('?') && std::regex_search(plain_text(text), patterns);
}

bool is_greeting(const std::string& text) {
  static const std::regex patterns(
      R"(^(oh )?(hi|hello|hey|whats up) (all|again|everyone|everybody|guys|folks|friends|there|and)\b|\bwelcome (back|to)\b|^(good (morning|afternoon|evening)|howdy|gday|hiya)\b|)"
      R"(^(so )?(today (i|im|ill|we|were)|in (this|todays) video)\b|\b(making|doing|building) .* today$)");
  return std::regex_search(text, patterns);
}

bool is_sign_off(const std::string& text) {
  static const std::regex patterns(
      R"(\bfor watching\b|\bsee you (next|soon|in the next|later|then)\b|\b(until|till) next time\b|\b(bye|goodbye|subscribe|cheers|take care)\b|)"
      R"(\bhappy [a-z]+ing\b|\bthats (it|all) (for|from)\b)");
  return std::regex_search(text, patterns);
}

/// How long work goes on between the lines.
Time silent_work(std::span<const SaidLine> lines, const TimeSpans& working) {
  std::vector<TimeSpan> pauses;
  for (size_t i = 1; i < lines.size(); ++i) pauses.push_back({lines[i - 1].span().end, lines[i].span().begin});
  return total_length(intersection_of(union_of(std::move(pauses)), working));
}

/// Chatter is likelier before the greeting, after the sign-off, and between two takes of a line.
void weigh_places(std::vector<SaidLine>& lines, const TimeSpans& working) {
  constexpr double kOutsideShow = 2, kFarOutsideShow = 3.5, kBetweenTakes = 1.5, kBetweenSameTakes = 3.5;
  constexpr size_t kNearEdge = 12, kMostBetween = 4;
  std::vector<double> bonus(lines.size());
  const auto raise = [&](size_t first, size_t end, double by) {
    for (size_t i = first; i < end; ++i) bonus[i] = std::max(bonus[i], by);
  };
  std::optional<size_t> greeting;
  size_t sign_off = lines.size();
  for (size_t i = 0; i < lines.size(); ++i) {
    const Utterance& said = lines[i].sentence().said;
    if (i < kNearEdge && !greeting && is_greeting(plain_text(said.text))) greeting = i;
    if (i + kNearEdge >= lines.size() && is_sign_off(plain_text(said.text))) sign_off = i + 1;
    for (size_t later = i + 2; said.words.size() >= 4 && later < std::min(i + 2 + kMostBetween, lines.size());
         ++later) {
      const Restatement again = compare_takes(said.words, lines[later].sentence().said.words);
      // A step that recurs after work is no retake.
      if (silent_work(std::span(lines).subspan(i, later + 1 - i), working) >= kStepDone) break;
      const bool is_same = said.words.size() >= 6 && again.equal_share >= 0.75 && !again.names_other_part;
      if (is_same || again.share >= 0.7) raise(i + 1, later, is_same ? kBetweenSameTakes : kBetweenTakes);
    }
  }
  // A teaser or an afterthought follows on closely, where chatter stands apart.
  const auto outside_show = [&](size_t border) {
    const bool is_apart =
        border > 0 && border < lines.size() && lines[border].span().begin - lines[border - 1].span().end >= 1500ms;
    return is_apart ? kFarOutsideShow : kOutsideShow;
  };
  raise(0, greeting.value_or(0), outside_show(greeting.value_or(0)));
  raise(sign_off, lines.size(), outside_show(sign_off));
  for (size_t i = 0; i < lines.size(); ++i) {
    const bool takes_back = bonus[i] > 0 && disowning_in(lines[i].sentence().said.text) >= Disowning::kClear;
    lines[i].odds += bonus[i] + (takes_back ? 2 : 0);
  }
}

/// Steps lead to work and interruptions to waits, and a take that has some chatter has more. A finished video has
/// neither.
void weigh_take(std::vector<SaidLine>& lines, const TimeSpans& working) {
  constexpr double kByWait = 1.6, kByWork = 1, kPerSureLine = 0.25, kMostForTake = 1.25;
  const auto sure = std::ranges::count_if(lines, [](const SaidLine& line) { return line.odds > 1; });
  for (SaidLine& line : lines) line.odds += std::min(kPerSureLine * static_cast<double>(sure), kMostForTake) - 0.8;
  for (size_t i = 1; i < lines.size(); ++i) {
    const TimeSpan pause{lines[i - 1].span().end, lines[i].span().begin};
    const Time work = silent_work(std::span(lines).subspan(i - 1, 2), working);
    if (work >= std::max(kStepDone, pause.length() / 2)) lines[i - 1].odds -= kByWork;
    if (pause.length() < 4s || work > pause.length() / 4) continue;
    // A step may well ask for a wait, so this only adds to a suspicion.
    for (SaidLine* line : {&lines[i - 1], &lines[i]}) line->odds += line->sentence().step < 0.3F ? kByWait : 0;
  }
}

/// People pause when they turn from the viewer to the set, or back. The result is in log-odds.
double turning_cost(Time pause) { return std::clamp(0.6 / std::pow(std::max(to_seconds(pause), 0.01), 2), 0.1, 3.0); }

/// Lets each line's odds take in its neighbours', by the forward and backward passes of a two-state chain.
void weigh_neighbours(std::vector<SaidLine>& lines) {
  const auto passed_on = [](double odds, Time pause) {
    const double turn = std::exp(-turning_cost(pause));
    return std::log((std::exp(odds) + turn) / (1 + turn * std::exp(odds)));
  };
  // A take begins and ends with chatter more often than not.
  constexpr double kAtEdge = 1;
  std::vector<double> forward(lines.size(), kAtEdge), backward(lines.size(), kAtEdge);
  const auto pause_before = [&](size_t i) { return lines[i].span().begin - lines[i - 1].span().end; };
  for (size_t i = 1; i < lines.size(); ++i) forward[i] = passed_on(forward[i - 1] + lines[i - 1].odds, pause_before(i));
  for (size_t i = lines.size(); i-- > 1;) backward[i - 1] = passed_on(backward[i] + lines[i].odds, pause_before(i));
  for (size_t i = 0; i < lines.size(); ++i) lines[i].odds += forward[i] + backward[i];
}

}  // namespace

Disowning disowning_in(std::string_view text) {
  static const std::regex retake(
      R"(\b((say|do|take|try) (that|it) (one |bit |line )?(again|better)|go(ing)? again|time lucky|(redo|repeat) that|start(ing)? (that |it )?(bit )?(over|again)|another (go|take)|from the top|)"
      R"(take (two|2)|(scratch|cut) that|rephrase|(once|one) more( time| go| take)?$|whats (the word|it called))\b)");
  static const std::regex clear(
      R"(\b(again|once more|one more (time|go|take)|redo|retake|wrong|back up$|that (one )?better|i meant?|not right|)"
      R"(messed|fluffed)\b)");
  static const std::regex faint(
      R"(\b(sorry|oops|whoops|no wait|wait no)\b|^((oh|ugh|wait|well|ah|hm+|um+|uh|actually) )?(no|nope)\b)");
  const std::string plain = plain_text(text);
  return std::regex_search(plain, retake)  ? Disowning::kRetake
         : std::regex_search(plain, clear) ? Disowning::kClear
         : std::regex_search(plain, faint) ? Disowning::kFaint
                                           : Disowning::kNone;
}

void find_chatter(std::span<SpokenPhrase> phrases, const TimeSpans& working) {
  constexpr double kSure = 0.4, kPossible = -1;
  std::vector<SaidLine> lines = lines_of(phrases);
  for (SaidLine& line : lines) {
    line.odds = logit(std::clamp<double>(line.sentence().chatter, 1e-3, 0.999));
    // What sounds like a step of the procedure needs more to be taken for chatter.
    line.odds -= std::clamp(0.3 * (logit(std::clamp<double>(line.sentence().key_step, 1e-3, 0.999)) + 2.8), -0.4, 1.5);
    const std::string text = plain_text(line.sentence().said.text);
    if (is_set_talk(text)) line.odds = std::max(line.odds + 2, 2.0);
    if (asks_someone_present(line.sentence().said.text)) line.odds += 1;
    // A scrap of a longer sentence tells the heads nothing.
    const std::vector<Word>& words = line.sentence().said.words;
    if (words.size() <= 3 && (!ends_clause(words.back().text) || begins_in_lower_case(words.front().text)) &&
        !is_set_talk(text))
      line.odds = std::min(line.odds, -1.5);
    // Nor does a clause that completes the sentence before.
    if (begins_in_lower_case(words.front().text) &&
        is_in_list(normalized_word(words.front().text), " which because until so and "))
      line.odds = std::min(line.odds, -1.5);
    // Teachers say this for emphasis.
    if (text == "ill say that again" || text == "ill say it again") line.odds = -1;
  }
  weigh_take(lines, working);
  weigh_places(lines, working);
  weigh_neighbours(lines);
  for (const SaidLine& line : lines) {
    spdlog::debug("chatter at {:.2f} alone and {:.2f} in its place, from {:.2f} to {:.2f}: {}", line.sentence().chatter,
                  logistic(line.odds), to_seconds(line.span().begin), to_seconds(line.span().end),
                  line.sentence().said.text);
    for (SpokenPhrase& phrase : line.phrases) {
      if (!line.sentence().is_understood && line.sentence().said.words.size() > 3) continue;
      // The more a line could be a step, the more it takes to remove it. A word or two are little loss.
      const double least = line.sentence().said.words.size() <= 2 ? 0.2 : kSure + line.sentence().step;
      if (line.odds > least && phrase.fault.empty()) phrase.fault = kChatter;
      if (line.odds > kPossible) phrase.doubt = "may be chatter";
    }
  }
  // A sigh or a laugh beside chatter is part of it.
  for (size_t i = 0; i < phrases.size(); ++i) {
    if (!phrases[i].words.empty() || !phrases[i].fault.empty() || phrases[i].span.length() > 1s) continue;
    for (const size_t side : {i - 1, i + 1}) {
      if (side < phrases.size() && phrases[side].fault == kChatter &&
          phrases[side].span.overlap(phrases[i].span).length() > -600ms)
        phrases[i].fault = kChatter;
    }
  }
}

}  // namespace sav
