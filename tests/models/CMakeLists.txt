target_sources(tensor_tests PRIVATE kind_classifier_test.cpp switch_model_test.cpp video_classifier_test.cpp)

# For tests/python/test_switch_model.py.
sav_add_tensor_program(run_switch_model run_switch_model.cpp)
# For tests/python/test_highlight_model.py.
sav_add_tensor_program(run_highlight_model run_highlight_model.cpp)
