# What the compiler and the linker are told differently on Linux and on macOS.

if(APPLE)
  set(SAV_OWN_FOLDER @loader_path)
  set(SAV_EXPORT_OWN_NAMES "LINKER:-exported_symbol,*3sav*")
  # conda-forge ships its own libc++, so what the system's has does not matter.
  add_compile_definitions(_LIBCPP_DISABLE_AVAILABILITY)
else()
  set(SAV_OWN_FOLDER $ORIGIN)
  set(SAV_EXPORT_OWN_NAMES LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
  set(SAV_NO_INTERPOSITION -fno-semantic-interposition)
endif()
