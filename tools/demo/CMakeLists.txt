find_package(OpenCV 4 REQUIRED COMPONENTS core imgproc)

add_executable(sav-demo-shoot
  canvas.cpp
  main.cpp
  scene.cpp
  script.cpp
  soundtrack.cpp
  voice.cpp)
# The demo is never installed, so it can read from the sources.
target_compile_definitions(sav-demo-shoot PRIVATE SAV_DEMO_VOICE="${CMAKE_CURRENT_SOURCE_DIR}/voice.opus")
target_link_libraries(sav-demo-shoot PRIVATE sav_media opencv_core opencv_imgproc)
