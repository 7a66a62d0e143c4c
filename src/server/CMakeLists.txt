# Its own CMake package would bring in TLS and compression, which a server on loopback has no use for.
find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)

sav_add_part(server USES core)
target_include_directories(sav_server SYSTEM PRIVATE ${HTTPLIB_INCLUDE_DIR})
