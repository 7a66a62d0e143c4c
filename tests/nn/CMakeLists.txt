target_sources(tensor_tests PRIVATE nn_test.cpp)

# For tests/python/test_checkpoints.py.
sav_add_tensor_program(convert_checkpoints convert_checkpoints.cpp)
