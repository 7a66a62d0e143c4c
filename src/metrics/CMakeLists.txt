sav_add_part(metrics
  SOURCES
    classification.cpp
  USES core)
