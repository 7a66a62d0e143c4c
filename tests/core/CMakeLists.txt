sav_add_tests(core
  SOURCES
    array_file_test.cpp
    cache_test.cpp
    files_test.cpp
    forecast_test.cpp
    hash_test.cpp
    intervals_test.cpp
    json_file_test.cpp
    output_set_test.cpp
    table_test.cpp
    text_file_test.cpp
    time_test.cpp
  USES core)

if(TARGET PkgConfig::SAV_ICU)
  target_sources(core_tests PRIVATE unicode_test.cpp)
endif()
