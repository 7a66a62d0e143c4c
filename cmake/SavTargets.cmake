# sav_add_part(NAME SOURCES file... [USES part...] [OWNS library...])
# Adds the static library sav_NAME. The libraries that a part owns stay out of its users' sight.
function(sav_add_part name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;OWNS")
  add_library(sav_${name} STATIC ${arg_SOURCES})
  if(SAV_UNITY_BUILD)
    # Most of a file's time goes to templates that its neighbours instantiate too.
    set_target_properties(sav_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 7)
    target_compile_options(sav_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endif()
  list(TRANSFORM arg_USES PREPEND sav_)
  target_link_libraries(sav_${name} PUBLIC sav_common ${arg_USES} PRIVATE ${arg_OWNS})
endfunction()

# sav_use_tensors(TARGET)
# Gives a target LibTorch and the one precompiled header, which sav_nn builds.
function(sav_use_tensors target)
  target_link_libraries(${target} PRIVATE sav_libtorch)
  target_precompile_headers(${target} REUSE_FROM sav_nn)
endfunction()

# sav_embed(TARGET FILE...)
# Compiles files, named from the project's root, into TARGET: embedded_files.inc lists them as {name, bytes} pairs.
function(sav_embed target)
  set(entries "")
  foreach(name IN LISTS ARGN)
    file(READ ${PROJECT_SOURCE_DIR}/${name} hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
    string(APPEND entries "{\"${name}\", \"${bytes}\"sv},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${name})
  endforeach()
  file(CONFIGURE OUTPUT embedded/embedded_files.inc CONTENT "@entries@" @ONLY)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()
