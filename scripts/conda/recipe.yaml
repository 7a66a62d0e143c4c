# rattler-build build --recipe scripts/conda --channel conda-forge --output-dir build-conda
package:
  name: switch-a-view
  version: 0.1.0

source:
  path: ../..

build:
  script:
    - >-
      cmake -S . -B build -G Ninja -DCMAKE_INSTALL_PREFIX=$PREFIX -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_PREFIX_PATH=$PREFIX
      -DSAV_BUILD_TESTS=OFF
    - cmake --build build -j $CPU_COUNT
    - cmake --install build

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - if: linux
      then: sysroot_${{ target_platform }} 2.28.*
    - cmake >=3.28
    - ninja
    - pkg-config
  host:
    - libtorch 2.10.* cpu*
    - ffmpeg 8.1.* gpl*
    - libopencv 4.* headless*
    - libsentencepiece 0.2.*
    - pcre2 10.*
    - nlohmann_json 3.12.*
    - cli11 2.*
    - spdlog 1.*
    - fmt
    - indicators 2.*
    - cpp-httplib 0.43.*
    - libcurl 8.*
    - openssl 3.*
    - xxhash 0.8.*
    - icu
    - pugixml 1.*
    - libmatio 1.5.*
    - mpich 4.3.*
  run:
    - ffmpeg 8.1.* gpl*
    - libsentencepiece 0.2.*

tests:
  - script:
      - for tool in annotate eval finetune pseudolabel select summarize train; do sav-$tool --version; done
      - sav-select --edit tests/stored/v1/edit.json -o cut.mp4
    files:
      source: [tests/stored/v1/edit.json, tests/stored/v1/*.mp4]

about:
  summary: Chooses which camera to show when in a how-to video
  # The code is MIT; the programs link a GPL build of FFmpeg.
  license: MIT AND GPL-3.0-or-later
  license_file: LICENSE
