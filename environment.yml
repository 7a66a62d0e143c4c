# Everything needed to build and run the tools on a CPU. scripts/run creates it in .env/build.
name: switch-a-view
channels: [conda-forge, nodefaults]
dependencies:
  # Toolchain
  - cxx-compiler
  - cmake>=3.28
  - ninja
  - pkg-config
  - ccache
  # Libraries
  - libtorch=2.10=cpu*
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
  # Tests
  - gtest=1
  - gmock=1
