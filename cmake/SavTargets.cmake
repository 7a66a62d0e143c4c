# sav_add_part(NAME SOURCES file... [USES part...] [OWNS library...])
# Adds the static library sav_NAME. The libraries that a part owns stay out of its users' sight.
function(sav_add_part name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES;OWNS")
  add_library(sav_${name} STATIC ${arg_SOURCES})
  list(TRANSFORM arg_USES PREPEND sav_)
  target_link_libraries(sav_${name} PUBLIC sav_common ${arg_USES} PRIVATE ${arg_OWNS})
endfunction()
