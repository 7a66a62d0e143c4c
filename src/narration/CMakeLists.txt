sav_add_part(narration
  SOURCES
    cleanup.cpp
    csv_transcript.cpp
    json_transcript.cpp
    markup.cpp
    narration.cpp
    sentences.cpp
    srt_writer.cpp
    subtitles.cpp
    word_times.cpp
    words.cpp
  USES core)
