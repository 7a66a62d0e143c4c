find_package(OpenCV 4 REQUIRED COMPONENTS core imgproc)

add_executable(sav-demo-shoot
  canvas.cpp
  main.cpp
  scene.cpp
  script.cpp
  soundtrack.cpp)
target_link_libraries(sav-demo-shoot PRIVATE sav_media opencv_core opencv_imgproc)
