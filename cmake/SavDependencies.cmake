# Libraries that every part may use. A library that one part owns is found in that part's CMakeLists.txt.

find_package(Threads REQUIRED)
find_package(PkgConfig)

add_library(sav_common INTERFACE)
target_include_directories(sav_common INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(sav_common INTERFACE Threads::Threads)

if(SAV_WITH_MEDIA)
  find_package(spdlog REQUIRED)
  find_package(fmt REQUIRED)
  find_package(nlohmann_json 3.11 REQUIRED)
  target_link_libraries(sav_common INTERFACE spdlog::spdlog fmt::fmt nlohmann_json::nlohmann_json)
else()
  # A bare GPU node has headers at most.
  find_path(SAV_HEADER_ONLY_DIR spdlog/spdlog.h REQUIRED)
  target_include_directories(sav_common SYSTEM INTERFACE ${SAV_HEADER_ONLY_DIR})
  target_compile_definitions(sav_common INTERFACE FMT_HEADER_ONLY SPDLOG_FMT_EXTERNAL)
endif()
