# libsav, which holds every part, and the package that find_package(sav) reads.

set(objects ${SAV_PARTS} tokenizers)
list(TRANSFORM objects REPLACE ".+" "$<TARGET_OBJECTS:sav_\\0>")
add_library(sav SHARED ${objects})
add_library(sav::sav ALIAS sav)
target_link_libraries(sav PRIVATE sav_commands)
target_link_options(sav PRIVATE ${SAV_EXPORT_OWN_NAMES})
target_compile_features(sav PUBLIC cxx_std_20)
target_include_directories(sav PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# Source written against a release keeps compiling, but the options grow, so a binary is tied to its release.
set_target_properties(sav PROPERTIES SOVERSION ${PROJECT_VERSION})

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/sav)
write_basic_package_version_file(savConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

install(TARGETS sav EXPORT sav)
install(EXPORT sav FILE savConfig.cmake NAMESPACE sav:: DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/savConfigVersion.cmake DESTINATION ${package_dir})
install(DIRECTORY include/sav TYPE INCLUDE)
# The presets, the starter and the pages are compiled in. These copies are for people to read and to start from.
install(DIRECTORY configs DESTINATION ${CMAKE_INSTALL_DATADIR}/sav)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md LICENSE TYPE DOC)
