# FFmpeg 8 is the first whose scaler configures itself from the frames.
pkg_check_modules(SAV_LIBAV REQUIRED IMPORTED_TARGET GLOBAL
  libavformat>=62 libavcodec>=62 libavfilter>=11 libavutil>=60 libswscale>=9 libswresample>=6)

sav_add_part(media
  SOURCES
    audio_reader.cpp
    cadence.cpp
    content_change.cpp
    cut_finder.cpp
    damage_filter.cpp
    damaged_spans.cpp
    deinterlacer.cpp
    demuxer.cpp
    file_bytes.cpp
    file_tags.cpp
    filter_graph.cpp
    fingerprint.cpp
    flatness.cpp
    fourier.cpp
    frame_sampler.cpp
    jpeg.cpp
    libav.cpp
    mp4_writer.cpp
    nal_units.cpp
    nvdec.cpp
    orientation.cpp
    picture_converter.cpp
    probe.cpp
    proxy.cpp
    render.cpp
    resampler.cpp
    shot_survey.cpp
    sound_filter.cpp
    sound_mixer.cpp
    sound_streams.cpp
    start_timecode.cpp
    stream_scan.cpp
    tone_map.cpp
    truncation.cpp
    video_decoder.cpp
    video_reader.cpp
  USES core
  OWNS PkgConfig::SAV_LIBAV)
