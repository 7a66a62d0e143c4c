find_package(whisper REQUIRED)

sav_add_part(ingest
  SOURCES
    adjustments.cpp
    cameras.cpp
    cards.cpp
    channel_meter.cpp
    chapters.cpp
    clock_fit.cpp
    devices.cpp
    edit_format.cpp
    edited_videos.cpp
    equal_lengths.cpp
    follow_on.cpp
    joins.cpp
    kept_file.cpp
    listings.cpp
    loose_files.cpp
    picture_motion.cpp
    recording.cpp
    shoot_clock.cpp
    sound_choice.cpp
    sound_links.cpp
    sound_match.cpp
    sound_print.cpp
    sound_search.cpp
    sound_survey.cpp
    sound_sync.cpp
    soundtrack.cpp
    source_options.cpp
    speech_finder.cpp
    speech_recogniser.cpp
    strays.cpp
    sync.cpp
    take_order.cpp
    takes.cpp
    track_levels.cpp
    track_ranking.cpp
    transcriber.cpp
  USES media narration timeline
  OWNS whisper)

if(SAV_WHISPER_KERNELS AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_sources(sav_ingest PRIVATE whisper_kernels.cpp)
  # Only whisper.cpp's library names these functions, so the linker must be told to keep them and show them to it.
  target_link_options(sav_ingest INTERFACE LINKER:--undefined=ggml_vec_dot_f16 LINKER:--export-dynamic-symbol=ggml_*)
endif()
