# The programs that scripts/benchmark runs.
sav_add_tensor_program(tensor_benchmark tensor_benchmark.cpp)

if(SAV_WITH_MEDIA)
  sav_add_tensor_program(repeat_features repeat_features.cpp)
  sav_add_tensor_program(transcribe transcribe.cpp)
  target_link_libraries(transcribe PRIVATE sav_analysis)
  add_executable(find_cuts find_cuts.cpp)
  target_link_libraries(find_cuts PRIVATE sav_media PkgConfig::SAV_LIBAV)
  add_dependencies(sav_tests find_cuts)
endif()
