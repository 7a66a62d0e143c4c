#include "media/render/mp4_file.h"

#include "core/fail.h"

namespace sav {

void set_option(void* object, const char* name, const std::string& value) {
  check(av_opt_set(object, name, value.c_str(), AV_OPT_SEARCH_CHILDREN), fmt::format("set the option {}", name));
}

void Mp4File::Closer::operator()(AVFormatContext* format) const noexcept {
  avio_closep(&format->pb);
  avformat_free_context(format);
}

Mp4File::Mp4File(std::filesystem::path path) : path_(std::move(path)) {
  AVFormatContext* format = nullptr;
  check(avformat_alloc_output_context2(&format, nullptr, "mp4", ("file:" + path_.string()).c_str()),
        "set up an MP4 file");
  format_.reset(format);
  set_option(format, "movflags", "+faststart");
}

void Mp4File::begin() {
  check_written(avio_open(&format_->pb, format_->url, AVIO_FLAG_WRITE));
  check_written(avformat_write_header(format_.get(), nullptr));
}

void Mp4File::write(AVPacket& packet, const AVStream& stream, AVRational unit) {
  packet.stream_index = stream.index;
  av_packet_rescale_ts(&packet, unit, stream.time_base);
  check_written(av_interleaved_write_frame(format_.get(), &packet));
}

void Mp4File::finish() {
  check_written(av_write_trailer(format_.get()));
  check_written(avio_closep(&format_->pb));
}

void Mp4File::check_written(int status) const {
  if (status >= 0) return;
  throw SystemError(fmt::format("{}: cannot write the video there ({}); free some space or choose another folder",
                                std::filesystem::absolute(path_).parent_path().string(), libav_message(status)));
}

}  // namespace sav
