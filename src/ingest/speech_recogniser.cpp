#include "ingest/speech_recogniser.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <thread>

#include <spdlog/spdlog.h>
#include <whisper.h>

#include "core/fail.h"
#include "core/files.h"
#include "core/interrupt.h"
#include "core/text.h"
#include "narration/words.h"

namespace sav {
namespace {

using namespace std::chrono_literals;

constexpr Time kTick = 10ms;
constexpr unsigned kMaxThreads = 8;  // More only wait for each other.
/// A segment is taken as invented when its tokens are this unlikely on average, or fairly unlikely in a window that the
/// model itself thinks is without speech.
constexpr double kMinLogProbability = -1.5;
constexpr double kMinLogProbabilityInDoubt = -0.6;
constexpr float kDoubtOfSpeech = 0.5F;

struct ModelHeader {
  uint32_t magic;
  int32_t vocabulary, audio_length, audio_width, audio_heads, audio_layers;
  int32_t text_length, text_width, text_heads, text_layers, mel_bands;
};

ModelHeader read_header(const fs::path& model) {
  require_file(model);
  const MappedFile file(model);
  ModelHeader header{};
  file.bytes().copy(reinterpret_cast<char*>(&header), sizeof header);
  constexpr int kAudioLength = 1500;
  if (header.magic != GGML_FILE_MAGIC || header.audio_length != kAudioLength) {
    fail_in(model, "is not a Whisper model in whisper.cpp's format; name a file such as ggml-base.bin");
  }
  return header;
}

/// The attention heads that follow the sound in time, from which the words get their times.
whisper_alignment_heads_preset alignment_heads(const ModelHeader& header) {
  constexpr int kEnglishVocabulary = 51'864;
  const bool english = header.vocabulary == kEnglishVocabulary;
  if (header.audio_layers == 32 && header.text_layers == 4) return WHISPER_AHEADS_LARGE_V3_TURBO;
  switch (header.audio_layers == header.text_layers ? header.text_layers : 0) {
    case 4:
      return english ? WHISPER_AHEADS_TINY_EN : WHISPER_AHEADS_TINY;
    case 6:
      return english ? WHISPER_AHEADS_BASE_EN : WHISPER_AHEADS_BASE;
    case 12:
      return english ? WHISPER_AHEADS_SMALL_EN : WHISPER_AHEADS_SMALL;
    case 24:
      return english ? WHISPER_AHEADS_MEDIUM_EN : WHISPER_AHEADS_MEDIUM;
    case 32:
      return header.mel_bands == 128 ? WHISPER_AHEADS_LARGE_V3 : WHISPER_AHEADS_LARGE_V2;
    default:
      return WHISPER_AHEADS_N_TOP_MOST;
  }
}

void silence_library() {
  whisper_log_set([](ggml_log_level /*level*/, const char* text, void* /*data*/) { spdlog::debug("{}", trim(text)); },
                  nullptr);
}

whisper_context* load(const fs::path& model) {
  silence_library();
  whisper_context_params params = whisper_context_default_params();
  params.flash_attn = false;  // It hides the attention that the alignment needs.
  params.dtw_token_timestamps = true;
  params.dtw_aheads_preset = alignment_heads(read_header(model));
  params.dtw_n_top = 1;
  whisper_context* const context = whisper_init_from_file_with_params(model.c_str(), params);
  if (context == nullptr) fail_in(model, "is damaged or cut short; download it again");
  return context;
}

/// The alignment ends the process on a stretch shorter than its filter, so no segment may end that early.
void forbid_early_ends(whisper_context* context, whisper_state* /*state*/, const whisper_token_data* /*tokens*/,
                       int /*count*/, float* logits, void* /*data*/) {
  constexpr int kEarlyTimestamps = 10;  // Of 20 ms each.
  std::fill_n(logits + whisper_token_beg(context) + 1, kEarlyTimestamps, -std::numeric_limits<float>::infinity());
}

/// Whether a token opens a word: after a space, or at any Chinese or Japanese character.
bool opens_word(std::string_view token) {
  const auto first = static_cast<unsigned char>(token.front());
  return first == ' ' || (first >= 0xE3 && first <= 0xE9 && !bare_word(token).empty());
}

/// Empty if the segment seems invented. The alignment gives the time at which each token ends.
std::vector<Word> words_of(whisper_context* context, int segment, Time after) {
  std::vector<Word> words;
  double log_probability = 0;
  int tokens = 0;
  for (int i = 0; i < whisper_full_n_tokens(context, segment); ++i) {
    const whisper_token_data token = whisper_full_get_token_data(context, segment, i);
    const std::string_view text = whisper_token_to_str(context, token.id);
    if (token.id >= whisper_token_eot(context) || text.empty()) continue;
    log_probability += token.plog;
    ++tokens;
    if (words.empty() || opens_word(text)) words.push_back({{after, after}});
    words.back().text += text;
    after = std::max(after, token.t_dtw * kTick);
    // Punctuation lasts through the pause that follows a word.
    if (words.back().span.empty() || !bare_word(text).empty()) words.back().span.end = after;
  }
  const bool in_doubt = whisper_full_get_segment_no_speech_prob(context, segment) > kDoubtOfSpeech;
  if (log_probability < tokens * (in_doubt ? kMinLogProbabilityInDoubt : kMinLogProbability)) words.clear();
  return words;
}

}  // namespace

SpeechRecogniser::SpeechRecogniser(const fs::path& model, std::string language)
    : language_(std::move(language)), context_(load(model), whisper_free) {
  if (whisper_is_multilingual(context_.get()) == 0) language_ = "en";
}

SpeechRecogniser::Heard SpeechRecogniser::recognise(std::span<const float> samples) {
  whisper_context* const context = context_.get();
  whisper_full_params params = whisper_full_default_params(WHISPER_SAMPLING_GREEDY);
  params.n_threads = static_cast<int>(std::clamp(std::thread::hardware_concurrency(), 1U, kMaxThreads));
  params.language = language_.empty() ? "auto" : language_.c_str();
  params.no_context = true;  // Otherwise one invented line begets the next.
  params.print_progress = false;
  params.temperature_inc = 0.4F;
  params.greedy.best_of = 2;
  params.logits_filter_callback = forbid_early_ends;
  params.abort_callback = [](void* /*data*/) { return interrupt_requested(); };
  // Left alone, the library would encode the window's unfinished end once more. The caller begins the next one there.
  bool encoded = false;
  params.encoder_begin_callback_user_data = &encoded;
  params.encoder_begin_callback = [](whisper_context* /*context*/, whisper_state* /*state*/, void* flag) {
    return !std::exchange(*static_cast<bool*>(flag), true);
  };

  std::vector<float> padded(samples.begin(), samples.end());
  padded.resize(std::max<size_t>(padded.size(), size_t{2} * kSampleRate));
  const int status = whisper_full(context, params, padded.data(), static_cast<int>(padded.size()));
  throw_if_interrupted();
  if (status != 0) throw SystemError(fmt::format("whisper.cpp failed with code {}; pass --no-transcribe", status));

  Heard heard;
  for (int segment = 0; segment < whisper_full_n_segments(context); ++segment) {
    const Time after = heard.words.empty() ? Time{} : heard.words.back().span.end;
    std::ranges::move(words_of(context, segment, after), std::back_inserter(heard.words));
    heard.until = whisper_full_get_segment_t1(context, segment) * kTick;
  }
  if (language_.empty() && std::ssize(heard.words) >= 10) {
    language_ = whisper_lang_str(whisper_full_lang_id(context));
    spdlog::info("The speech is in {}; if it is not, pass --language",
                 whisper_lang_str_full(whisper_full_lang_id(context)));
  }
  return heard;
}

void SpeechRecogniser::check_language(const std::string& language) {
  silence_library();
  if (!language.empty() && whisper_lang_id(language.c_str()) < 0) {
    fail("--language {} is not one that Whisper knows; write a code such as en, de or ja", language);
  }
}

void SpeechRecogniser::check_model(const fs::path& model) { read_header(model); }

}  // namespace sav
