include(SavUnity)

# sav_add_part(NAME [EXCEPT regex] [USES part...] [OWNS library...])
# Adds the static library sav_NAME, of the sources at any depth of this folder. The libraries that a part owns stay out
# of its users' sight.
function(sav_add_part name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" EXCEPT "USES;OWNS")
  file(GLOB_RECURSE sources LIST_DIRECTORIES true RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  # A folder's time changes when a file is added, and a source's private names decide its batch.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR} ${sources})
  list(FILTER sources INCLUDE REGEX "(^|/)[^./]+\\.cpp$")
  if(arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCEPT})
  endif()
  add_library(sav_${name} STATIC ${sources})
  if(SAV_UNITY_BUILD)
    sav_batch_sources(sav_${name})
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
