find_path(SAV_INDICATORS_DIR indicators/progress_bar.hpp REQUIRED)

sav_add_part(core
  SOURCES
    files.cpp
    interrupt.cpp
    progress.cpp
    text.cpp
    time.cpp
    view.cpp)
target_include_directories(sav_core SYSTEM PRIVATE ${SAV_INDICATORS_DIR})
