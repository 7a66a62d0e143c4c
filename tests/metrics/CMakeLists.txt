sav_add_tests(metrics
  SOURCES
    classification_test.cpp
  USES metrics)
