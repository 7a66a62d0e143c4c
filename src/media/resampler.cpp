#include "media/resampler.h"

#include <cmath>

namespace sav {

Resampler::Resampler(const AVFrame& sample, AudioInfo format, bool separate_tracks, std::optional<int> channel)
    : input_{sample.sample_rate, sample.ch_layout.nb_channels}, output_(format), input_encoding_(sample.format) {
  const bool has_speakers = sample.ch_layout.order == AV_CHANNEL_ORDER_NATIVE && !separate_tracks && !channel;
  AVChannelLayout from = {.order = AV_CHANNEL_ORDER_UNSPEC, .nb_channels = input_.channels};
  if (input_.channels <= 2) {
    av_channel_layout_default(&from, input_.channels);
  } else if (has_speakers) {
    from = sample.ch_layout;
  }
  AVChannelLayout to{};
  av_channel_layout_default(&to, output_.channels);
  if (output_.channels > 2) to = {.order = AV_CHANNEL_ORDER_UNSPEC, .nb_channels = output_.channels};

  SwrContext* context = nullptr;
  check(swr_alloc_set_opts2(&context, &to, AV_SAMPLE_FMT_FLT, output_.sample_rate, &from,
                            static_cast<AVSampleFormat>(input_encoding_), input_.sample_rate, 0, nullptr),
        "set up a resampler");
  context_.reset(context);
  if (channel || output_.channels > 2) {
    std::vector<double> gains(static_cast<size_t>(output_.channels) * input_.channels);
    for (int out = 0; out < output_.channels; ++out) {
      if (const int in = channel.value_or(out); in < input_.channels) gains[out * input_.channels + in] = 1;
    }
    check(swr_set_matrix(context, gains.data(), input_.channels), "pick a channel");
  } else if (input_.channels == 1 || from.order == AV_CHANNEL_ORDER_UNSPEC) {
    // Every microphone goes to every output, at the gain that keeps the power of unrelated signals.
    const std::vector<double> gains(size_t{2} * input_.channels, 1 / std::sqrt(input_.channels));
    check(swr_set_matrix(context, gains.data(), input_.channels), "mix the channels");
  } else {
    check(av_opt_set_double(context, "rematrix_maxval", 1, 0), "mix the channels");  // So that the mix cannot clip.
  }
  check(swr_init(context), "set up a resampler");
}

bool Resampler::accepts(const AVFrame& frame) const {
  return input_ == AudioInfo{frame.sample_rate, frame.ch_layout.nb_channels} && frame.format == input_encoding_;
}

void Resampler::convert(const AVFrame* frame, std::vector<float>& samples) {
  const int given = frame != nullptr ? frame->nb_samples : 0;
  const int room = check(swr_get_out_samples(context_.get(), given), "resample sound");
  const size_t before = samples.size();
  samples.resize(before + static_cast<size_t>(room) * output_.channels);
  auto* out = reinterpret_cast<uint8_t*>(samples.data() + before);
  const int made =
      check(swr_convert(context_.get(), &out, room, frame != nullptr ? frame->extended_data : nullptr, given),
            "resample sound");
  samples.resize(before + static_cast<size_t>(made) * output_.channels);
}

}  // namespace sav
