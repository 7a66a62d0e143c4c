target_sources(tensor_tests PRIVATE nn_test.cpp)
