# Clang 19 with the headers of libc++ and of macOS, which Zig carries. scripts/portability creates it in .env/macos-check.
name: switch-a-view-macos-check
channels: [conda-forge, nodefaults]
dependencies:
  - zig=0.14
