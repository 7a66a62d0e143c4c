sav_add_tests(hub
  SOURCES
    hub_test.cpp
    loopback_server.cpp
    settings_test.cpp
  USES hub)
