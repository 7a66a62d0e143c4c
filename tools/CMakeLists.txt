find_package(CLI11 2.3 REQUIRED)

add_library(sav_cli11 INTERFACE)
target_link_libraries(sav_cli11 INTERFACE CLI11::CLI11)
# Parsing arguments takes no time, and compiles twice as fast unoptimised.
target_compile_options(sav_cli11 INTERFACE -O0)

add_library(sav_flag_names STATIC flag_names.cpp)

add_library(sav_command_line STATIC command_line.cpp edit_summary.cpp)
target_link_libraries(sav_command_line PUBLIC sav sav_common sav_cli11 sav_flag_names)
target_compile_definitions(sav_command_line PRIVATE SAV_VERSION="${PROJECT_VERSION}")

add_library(sav_select_options STATIC
  select/content_options.cpp select/footage_options.cpp select/output_options.cpp select/story_options.cpp
  select/timecodes.cpp transcription_options.cpp)
target_link_libraries(sav_select_options PUBLIC sav_command_line)
target_include_directories(sav_select_options PUBLIC .)

# sav_add_tool(NAME SOURCE...)
function(sav_add_tool name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE sav_command_line)
  install(TARGETS ${name})
endfunction()

sav_add_tool(sav-annotate sav_annotate.cpp)
sav_add_tool(sav-eval sav_eval.cpp)
sav_add_tool(sav-finetune sav_finetune.cpp)
sav_add_tool(sav-pseudolabel sav_pseudolabel.cpp shard_option.cpp)
sav_add_tool(sav-select sav_select.cpp select/first_look.cpp select/serving.cpp)
sav_add_tool(sav-summarize sav_summarize.cpp)
sav_add_tool(sav-train sav_train.cpp)

foreach(tool sav-pseudolabel sav-select sav-summarize)
  target_link_libraries(${tool} PRIVATE sav_select_options sav)
endforeach()
add_library(sav_ranked_tool OBJECT ranked_tool.cpp)
target_link_libraries(sav_ranked_tool PUBLIC sav_command_line sav_libtorch $<TARGET_NAME_IF_EXISTS:sav_mpi>)
foreach(tool sav-eval sav-finetune sav-train)
  target_link_libraries(${tool} PRIVATE sav_ranked_tool sav)
endforeach()

add_subdirectory(demo)
