# environment.yml for NVIDIA GPUs. scripts/run creates it in .env/build-cuda when it finds one.
name: switch-a-view-cuda
channels: [conda-forge, nodefaults]
dependencies:
  # Toolchain
  - cxx-compiler
  - cmake>=3.28
  - ninja
  - pkg-config
  - ccache
  # Libraries
  - libtorch=2.10=cuda*
  - ffmpeg=8.1=gpl*
  - libopencv=4=headless*
  - libsentencepiece=0.2
  - pcre2=10
  - nlohmann_json=3.12
  - cli11=2
  - spdlog=1
  - indicators=2
  - libcurl=8
  - cpp-httplib=0.43
  - openssl=3
  - xxhash=0.8
  - icu
  - pugixml=1
  - libmatio=1.5
  - mpich=4.3
  # CUDA
  - cuda-version=12.9
  - nccl=2
  - cuda-cudart-dev # nccl.h includes these headers.
  - cuda-crt-dev_linux-64
  # Tests
  - gtest=1
  - gmock=1
