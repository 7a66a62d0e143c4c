sav_add_tests(metrics
  SOURCES
    classification_test.cpp
    comparison_test.cpp
    edit_metrics_test.cpp
    evaluation_text_test.cpp
    predictions_file_test.cpp
    switch_metrics_test.cpp
  USES metrics)
