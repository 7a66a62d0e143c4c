find_package(GTest REQUIRED)

add_custom_target(sav_tests)

# sav_add_tests(NAME SOURCES file... USES part... [LIBRARIES library...])
# Adds the GoogleTest program NAME_tests.
function(sav_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;LIBRARIES")
  add_executable(${name}_tests ${arg_SOURCES})
  list(TRANSFORM arg_USES PREPEND sav_)
  target_link_libraries(${name}_tests PRIVATE ${arg_USES} ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  # Tests spend their time in the parts, and compile twice as fast unoptimised.
  target_compile_options(${name}_tests PRIVATE -O0)
  add_dependencies(sav_tests ${name}_tests)
  add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()

# sav_add_tensor_program(NAME SOURCE...)
function(sav_add_tensor_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE sav_scoring sav_train)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  sav_use_tensors(${name})
  add_dependencies(sav_tests ${name})
endfunction()

# The parts that use LibTorch add their tests to this one program.
sav_add_tensor_program(tensor_tests)
target_link_libraries(tensor_tests PRIVATE GTest::gmock GTest::gtest_main)
add_test(NAME tensor COMMAND tensor_tests)

add_subdirectory(benchmarks)
if(SAV_WITH_MEDIA)
  add_subdirectory(fuzz)
  # So that the linter sees it.
  add_library(users_program OBJECT install/my_editor.cpp)
  target_link_libraries(users_program PRIVATE sav::sav)
endif()

foreach(part IN LISTS SAV_PARTS)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${part}/CMakeLists.txt)
    add_subdirectory(${part})
  endif()
endforeach()
