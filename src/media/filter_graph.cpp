#include "media/filter_graph.h"

#include <stdexcept>
#include <tuple>

#include <fmt/format.h>

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}

namespace sav {
namespace {

using PadsPtr = std::unique_ptr<AVFilterInOut, Freer<avfilter_inout_free>>;

bool is_sound(const AVFrame& frame) { return frame.sample_rate > 0; }

/// The format of `frame`, without its data.
FramePtr format_of(const AVFrame& frame) {
  FramePtr format = make_frame();
  format->format = frame.format;
  format->width = frame.width;
  format->height = frame.height;
  format->colorspace = frame.colorspace;
  format->color_range = frame.color_range;
  format->sample_rate = frame.sample_rate;
  check(av_channel_layout_copy(&format->ch_layout, &frame.ch_layout), "copy a channel layout");
  return format;
}

AVFilterContext* add_source(AVFilterGraph& graph, const AVFrame& model) {
  AVFilterContext* source = allocated(
      avfilter_graph_alloc_filter(&graph, avfilter_get_by_name(is_sound(model) ? "abuffer" : "buffer"), "in"));
  const std::unique_ptr<AVBufferSrcParameters, decltype(&av_free)> format(allocated(av_buffersrc_parameters_alloc()),
                                                                          av_free);
  format->format = model.format;
  format->time_base = {1, is_sound(model) ? model.sample_rate : 1};
  format->width = model.width;
  format->height = model.height;
  format->color_space = model.colorspace;
  format->color_range = model.color_range;
  format->sample_rate = model.sample_rate;
  format->ch_layout = model.ch_layout;
  check(av_buffersrc_parameters_set(source, format.get()), "set up a filter's input");
  check(avfilter_init_str(source, nullptr), "set up a filter's input");
  return source;
}

PadsPtr pad_of(AVFilterContext& filter) {
  PadsPtr pad(allocated(avfilter_inout_alloc()));
  pad->name = allocated(av_strdup(filter.name));
  pad->filter_ctx = &filter;
  return pad;
}

}  // namespace

FilterGraph::FilterGraph(const std::string& filters, const AVFrame& model)
    : graph_(allocated(avfilter_graph_alloc())), model_(format_of(model)) {
  graph_->nb_threads = 1;
  source_ = add_source(*graph_, model);
  check(avfilter_graph_create_filter(&sink_, avfilter_get_by_name(is_sound(model) ? "abuffersink" : "buffersink"),
                                     "out", nullptr, nullptr, graph_.get()),
        "set up a filter's output");
  PadsPtr outputs = pad_of(*source_), inputs = pad_of(*sink_);
  AVFilterInOut *open_outputs = outputs.release(), *open_inputs = inputs.release();
  const int status = avfilter_graph_parse_ptr(graph_.get(), filters.c_str(), &open_inputs, &open_outputs, nullptr);
  outputs.reset(open_outputs);
  inputs.reset(open_inputs);
  const std::string action = fmt::format("set up FFmpeg's filters {:.200}", filters);
  check(status, action);
  check(avfilter_graph_config(graph_.get(), nullptr), action);
}

bool FilterGraph::accepts(const AVFrame& frame) const {
  const auto format = [](const AVFrame& of) {
    return std::tuple(of.format, of.width, of.height, of.colorspace, of.color_range, of.sample_rate);
  };
  return format(frame) == format(*model_) &&
         (!is_sound(frame) || av_channel_layout_compare(&frame.ch_layout, &model_->ch_layout) == 0);
}

void FilterGraph::push(const AVFrame& frame) {
  const FramePtr stamped(allocated(av_frame_clone(&frame)));
  stamped->pts = next_pts_;
  stamped->duration = is_sound(frame) ? frame.nb_samples : 1;
  next_pts_ += stamped->duration;
  check(av_buffersrc_add_frame(source_, stamped.get()), "filter a frame");
}

void FilterGraph::close() { check(av_buffersrc_close(source_, next_pts_, 0), "filter the last frame"); }

FramePtr FilterGraph::pull() {
  FramePtr frame = make_frame();
  const int status = av_buffersink_get_frame(sink_, frame.get());
  if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return nullptr;
  check(status, "filter a frame");
  return frame;
}

FramePtr FilterGraph::apply(const AVFrame& frame) {
  push(frame);
  FramePtr result = pull();
  if (!result) throw std::logic_error("a filter held a frame back");
  return result;
}

}  // namespace sav
