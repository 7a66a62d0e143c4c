target_sources(tensor_tests PRIVATE starter_test.cpp)
