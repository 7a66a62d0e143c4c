# The independent references that tests and benchmarks compare against, and the linters.
# scripts/test creates it in .env/test. The tools themselves never need Python.
name: switch-a-view-test
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - pytorch=2.10=cpu*
  - torchvision # pytorchvideo imports it.
  - transformers
  - sentencepiece
  - protobuf # transformers reads sentencepiece models with it.
  - scikit-learn
  - pillow
  - lxml # Checks FCPXML against its DTD.
  - pytest
  - pytest-xdist
  - clang-format=22
  - clang-tools=22 # From 22 on, clang-tidy skips system headers and is several times faster.
  - clang-22 # Its built-in headers, for clang-tidy.
  - ruff
  - mypy
  - shellcheck
  - pip
  - pip:
      - marionette-driver==3.8.0 # Drives the system's Firefox.
      - opentimelineio==0.18.1
      - otio-cmx3600-adapter==1.0.0
      - otio-fcp-adapter==1.0.0
      - piper-tts[alignment]==1.8.0 # Speaks the scripts of raw takes.
      - playwright==1.55.0 # Drives the system's Chromium.
      - pytorchvideo==0.1.5
      - scenedetect-headless==0.7.1
      - timecode==1.5.1
