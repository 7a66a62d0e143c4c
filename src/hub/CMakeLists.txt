find_package(CURL 7.85 REQUIRED)
find_package(OpenSSL REQUIRED)

sav_add_part(hub USES core OWNS CURL::libcurl OpenSSL::Crypto)
