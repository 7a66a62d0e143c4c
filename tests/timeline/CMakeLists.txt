if(NOT SAV_WITH_MEDIA)
  return()
endif()

find_package(pugixml REQUIRED)
sav_add_tests(timeline
  SOURCES
    edit_file_test.cpp
    edl_test.cpp
    effects_test.cpp
    events_test.cpp
    markers_test.cpp
    media_files_test.cpp
    otio_test.cpp
    timecode_test.cpp
    xml_exports_test.cpp
  USES timeline
  LIBRARIES pugixml::pugixml)

# For tests/python/test_import.py.
add_executable(print_showings print_showings.cpp)
target_link_libraries(print_showings PRIVATE sav_timeline)
add_dependencies(sav_tests print_showings)
