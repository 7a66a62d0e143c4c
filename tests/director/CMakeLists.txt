sav_add_tests(director
  SOURCES
    camera_range_test.cpp
    director_test.cpp
    property_test.cpp
    steady_crops_test.cpp
    style_test.cpp
    # The adapter needs no tensors, and most of these tests go through it.
    ${PROJECT_SOURCE_DIR}/src/scoring/two_view_scorer.cpp
  USES director)
