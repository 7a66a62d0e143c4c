# Libraries that every part may use. A library that one part owns is found in that part's CMakeLists.txt.

find_package(Threads REQUIRED)
find_package(PkgConfig)

add_library(sav_common INTERFACE)
target_include_directories(sav_common INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(sav_common INTERFACE Threads::Threads)

if(SAV_WITH_MEDIA)
  find_package(spdlog REQUIRED)
  find_package(fmt REQUIRED)
  find_package(nlohmann_json 3.11 REQUIRED)
  target_link_libraries(sav_common INTERFACE spdlog::spdlog fmt::fmt nlohmann_json::nlohmann_json)
else()
  # A bare GPU node has headers at most.
  find_path(SAV_HEADER_ONLY_DIR spdlog/spdlog.h REQUIRED)
  target_include_directories(sav_common SYSTEM INTERFACE ${SAV_HEADER_ONLY_DIR})
  target_compile_definitions(sav_common INTERFACE FMT_HEADER_ONLY SPDLOG_FMT_EXTERNAL)
endif()

# LibTorch is named by file: its own CMake package demands a CUDA toolkit, which this project does not need, and a pip
# install on a GPU node comes without one.
find_library(SAV_TORCH_CPU torch_cpu REQUIRED)
cmake_path(GET SAV_TORCH_CPU PARENT_PATH torch_library_dir)
find_library(SAV_TORCH_C10 c10 HINTS ${torch_library_dir} REQUIRED)
find_library(SAV_TORCH_CUDA torch_cuda PATHS ${torch_library_dir} NO_DEFAULT_PATH)
find_path(SAV_TORCH_INCLUDE_DIR ATen/ATen.h HINTS ${torch_library_dir}/../include REQUIRED)

add_library(sav_libtorch INTERFACE)
# sav_common comes first so that its fmt wins over the copy in a pip install's headers.
target_link_libraries(sav_libtorch INTERFACE sav_common ${SAV_TORCH_CPU} ${SAV_TORCH_C10})
target_compile_options(sav_libtorch INTERFACE "SHELL:-idirafter ${SAV_TORCH_INCLUDE_DIR}")
if(SAV_TORCH_CUDA)
  # Nothing names a symbol of the CUDA library; it registers its kernels when loaded.
  target_link_libraries(sav_libtorch INTERFACE "-Wl,--push-state,--no-as-needed,${SAV_TORCH_CUDA},--pop-state")
endif()
