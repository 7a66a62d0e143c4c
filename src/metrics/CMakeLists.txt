sav_add_part(metrics
  SOURCES
    bootstrap.cpp
    classification.cpp
    evaluation_text.cpp
    operating_points.cpp
    predictions_file.cpp
    ranking.cpp
    switch_metrics.cpp
    votes.cpp
  USES core)
