find_path(SAV_INDICATORS_DIR indicators/progress_bar.hpp REQUIRED)

sav_add_part(core
  SOURCES
    csv.cpp
    files.cpp
    interrupt.cpp
    json_file.cpp
    log.cpp
    output_lock.cpp
    output_set.cpp
    progress.cpp
    read_log.cpp
    renames.cpp
    staged_file.cpp
    stored_format.cpp
    table.cpp
    text.cpp
    text_file.cpp
    time.cpp
    view.cpp)
target_include_directories(sav_core SYSTEM PRIVATE ${SAV_INDICATORS_DIR})

# A bare GPU node may lack ICU.
if(SAV_WITH_MEDIA)
  pkg_check_modules(SAV_ICU REQUIRED IMPORTED_TARGET GLOBAL icu-uc)
elseif(PKG_CONFIG_FOUND)
  pkg_check_modules(SAV_ICU IMPORTED_TARGET GLOBAL icu-uc)
endif()
if(TARGET PkgConfig::SAV_ICU)
  target_link_libraries(sav_core PRIVATE PkgConfig::SAV_ICU)
  set_property(SOURCE text_file.cpp PROPERTY COMPILE_DEFINITIONS SAV_HAVE_ICU)
endif()
