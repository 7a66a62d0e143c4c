#include "media/sound/sound_filter.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/progress.h"
#include "core/text.h"
#include "media/filter_graph.h"

namespace sav {
namespace {

FramePtr empty_sound_frame(AudioInfo format) {
  FramePtr frame = make_frame();
  frame->format = AV_SAMPLE_FMT_FLT;
  frame->sample_rate = format.sample_rate;
  av_channel_layout_default(&frame->ch_layout, format.channels);
  return frame;
}

/// `count` is over all channels.
FramePtr read_frame(const SoundSource& source, AudioInfo format, size_t count) {
  FramePtr frame = empty_sound_frame(format);
  frame->nb_samples = static_cast<int>(count) / format.channels;
  check(av_frame_get_buffer(frame.get(), 0), "filter sound");
  const std::span input(reinterpret_cast<float*>(frame->data[0]), count);
  source(input);
  // A float file can hold NaN or infinity, which would stay in a filter's state.
  std::ranges::replace_if(input, [](float sample) { return !std::isfinite(sample); }, 0.0F);
  return frame;
}

}  // namespace

SoundSource with_sound_filters(SoundSource source, AudioInfo format, const std::string& filters) {
  const auto graph = std::make_shared<FilterGraph>(filters + ",aformat=sample_fmts=flt", *empty_sound_frame(format));
  return [source = std::move(source), format, graph, ready = std::vector<float>()](std::span<float> samples) mutable {
    while (ready.size() < samples.size()) {
      graph->push(*read_frame(source, format, samples.size() - ready.size()));
      while (const FramePtr out = graph->pull()) {
        const auto* first = reinterpret_cast<const float*>(out->data[0]);
        ready.insert(ready.end(), first, first + out->nb_samples * format.channels);
      }
    }
    std::copy_n(ready.begin(), samples.size(), samples.begin());
    ready.erase(ready.begin(), ready.begin() + std::ssize(samples));
  };
}

std::map<std::string, double> measure_sound(const SoundSource& source, AudioInfo format, Time length,
                                            const std::string& filters) {
  constexpr int kBlocksPerSecond = 10;
  FilterGraph graph(filters, *empty_sound_frame(format));
  const int64_t blocks = length * kBlocksPerSecond / std::chrono::seconds(1);
  Progress progress("Measuring the sound", blocks);
  FramePtr last = make_frame();
  for (int64_t block = 0; block < blocks; ++block) {
    graph.push(*read_frame(source, format, format.sample_rate / kBlocksPerSecond * format.channels));
    while (FramePtr out = graph.pull()) last = std::move(out);
    progress.advance();
  }
  std::map<std::string, double> numbers;
  for (const AVDictionaryEntry* entry = nullptr; (entry = av_dict_iterate(last->metadata, entry)) != nullptr;) {
    if (const std::optional<double> number = parse_number(entry->value)) numbers[entry->key] = *number;
  }
  return numbers;
}

}  // namespace sav
