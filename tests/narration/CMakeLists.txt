sav_add_tests(narration
  SOURCES
    cleanup_test.cpp
    formats_test.cpp
    placement_test.cpp
    sentences_test.cpp
    transcripts_test.cpp
  USES narration)
