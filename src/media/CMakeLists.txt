# FFmpeg 8 is the first whose scaler configures itself from the frames.
pkg_check_modules(SAV_LIBAV REQUIRED IMPORTED_TARGET GLOBAL
  libavformat>=62 libavcodec>=62 libavfilter>=11 libavutil>=60 libswscale>=9 libswresample>=6)
find_package(OpenCV 4 REQUIRED COMPONENTS core imgproc)

sav_add_part(media USES core OWNS PkgConfig::SAV_LIBAV opencv_core opencv_imgproc)
