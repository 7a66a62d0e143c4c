find_package(whisper REQUIRED)

sav_add_part(ingest
  SOURCES
    adjustments.cpp
    cameras.cpp
    cards.cpp
    chapters.cpp
    clock_fit.cpp
    devices.cpp
    edited_videos.cpp
    kept_file.cpp
    shoot_clock.cpp
    sound_links.cpp
    sound_match.cpp
    sound_print.cpp
    sound_search.cpp
    sound_sync.cpp
    soundtrack.cpp
    source_options.cpp
    speech_finder.cpp
    speech_recogniser.cpp
    sync.cpp
    transcriber.cpp
    voice_channel.cpp
  USES media narration timeline
  OWNS whisper)

if(SAV_WHISPER_KERNELS AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_sources(sav_ingest PRIVATE whisper_kernels.cpp)
  # Only whisper.cpp's library names these functions, so the linker must be told to keep them and show them to it.
  target_link_options(sav_ingest INTERFACE LINKER:--undefined=ggml_vec_dot_f16 LINKER:--export-dynamic-symbol=ggml_*)
endif()
