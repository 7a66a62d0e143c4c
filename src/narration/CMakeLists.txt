sav_add_part(narration
  SOURCES
    ass_subtitles.cpp
    cleanup.cpp
    csv_transcript.cpp
    formats.cpp
    json_transcript.cpp
    markup.cpp
    placement.cpp
    sentences.cpp
    sound_tags.cpp
    speakers.cpp
    srt_writer.cpp
    stamps.cpp
    subtitles.cpp
    timed_text.cpp
    voice.cpp
    word_highlights.cpp
    word_times.cpp
    words.cpp
  USES core)

# A bare GPU node has no pugixml.
if(SAV_WITH_MEDIA)
  find_package(pugixml 1.11 REQUIRED)
  target_sources(sav_narration PRIVATE xml_captions.cpp)
  target_link_libraries(sav_narration PRIVATE pugixml::pugixml)
  target_compile_definitions(sav_narration PRIVATE SAV_HAVE_PUGIXML)
endif()
