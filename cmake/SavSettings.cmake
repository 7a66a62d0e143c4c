# Language, optimisation and warnings, alike for every target so that one precompiled header serves them all.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
# The hot loops are inside LibTorch and FFmpeg, so -O3 would only lengthen the build.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${SAV_WERROR}>:-Werror>)
# The parts end up in a shared library, in which nothing replaces their functions.
add_compile_options(-fPIC ${SAV_NO_INTERPOSITION})

if(SAV_SANITIZE)
  add_compile_options(-fsanitize=${SAV_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${SAV_SANITIZE})
endif()

# An installation finds its library beside it, wherever it is moved, and the others where the build found them.
include(GNUInstallDirs)
file(RELATIVE_PATH library_from_tools ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
list(APPEND CMAKE_INSTALL_RPATH "${SAV_OWN_FOLDER}/${library_from_tools}")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

find_program(SAV_CCACHE ccache)
if(SAV_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # These let a new checkout, with an environment made anew, use what another has compiled.
  set(CMAKE_UNITY_BUILD_RELOCATABLE ON)
  set(ccache_settings
    CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
    CCACHE_COMPILERCHECK=string:${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION}
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    list(APPEND ccache_settings CCACHE_COMPILERTYPE=gcc)
  endif()
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env ${ccache_settings} ${SAV_CCACHE})
endif()
