sav_add_tests(core
  SOURCES
    files_test.cpp
    time_test.cpp
  USES core)
