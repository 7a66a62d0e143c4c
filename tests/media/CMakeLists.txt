sav_add_tests(media
  SOURCES
    audio_reader_test.cpp
    cadence_test.cpp
    card_proxy_test.cpp
    damage_test.cpp
    device_files_test.cpp
    frame_sampler_test.cpp
    interlace_test.cpp
    key_frame_reader_test.cpp
    picture_test.cpp
    probe_test.cpp
    render_test.cpp
    shots_test.cpp
    studio.cpp
    video_reader_test.cpp
  USES core media
  LIBRARIES PkgConfig::SAV_LIBAV)
