find_package(CURL 7.85 REQUIRED)
find_package(OpenSSL REQUIRED)

sav_add_part(hub
  SOURCES
    cache.cpp
    checksum.cpp
    client.cpp
    http.cpp
    hub.cpp
    settings.cpp
  USES core
  OWNS CURL::libcurl OpenSSL::Crypto)
