sav_add_tests(core
  SOURCES
    files_test.cpp
    json_file_test.cpp
    output_set_test.cpp
    table_test.cpp
    text_file_test.cpp
    time_test.cpp
  USES core)
