sav_add_tests(datasets
  SOURCES
    json_members_test.cpp
    manifest_test.cpp
  USES datasets)
