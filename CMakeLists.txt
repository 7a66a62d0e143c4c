cmake_minimum_required(VERSION 3.22)
project(sav VERSION 0.1.0 DESCRIPTION "Chooses which camera to show when in a how-to video" LANGUAGES C CXX)

option(SAV_WITH_MEDIA "Build the parts that need FFmpeg and libcurl, and the tools" ON)
option(SAV_BUILD_TESTS "Offer the tests and benchmarks as the target sav_tests" ON)
option(SAV_UNITY_BUILD "Compile several files of a part at once, which halves a first build" ON)
option(SAV_WERROR "Treat compiler warnings as errors" OFF)
set(SAV_SANITIZE "" CACHE STRING "As for -fsanitize: address,undefined or thread")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(SavPlatform)
include(SavSettings)
include(SavDependencies)
include(SavTargets)

# From the lowest floor to the highest: see docs/architecture.md.
set(SAV_PARTS
  core media narration timeline hub server metrics ingest director story datasets nn distributed features encoders
  samples models cues train report analysis scoring export commands)
if(NOT SAV_WITH_MEDIA)
  list(REMOVE_ITEM SAV_PARTS media narration hub server ingest datasets report analysis export commands)
endif()
foreach(part IN LISTS SAV_PARTS)
  add_subdirectory(src/${part})
endforeach()
if(SAV_WITH_MEDIA)
  include(SavLibrary)
  add_subdirectory(tools)
endif()

if(SAV_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests EXCLUDE_FROM_ALL)
endif()
