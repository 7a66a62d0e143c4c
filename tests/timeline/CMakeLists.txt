sav_add_tests(timeline
  SOURCES
    edit_file_test.cpp
    edl_test.cpp
    events_test.cpp
    otio_test.cpp
    timecode_test.cpp
  USES timeline)
