sav_add_tests(ingest
  SOURCES
    clock_test.cpp
    ingest_test.cpp
  USES ingest)

add_executable(place_footage place_footage.cpp)
target_link_libraries(place_footage PRIVATE sav_select_options sav_flag_names sav_ingest)
add_dependencies(sav_tests place_footage)
