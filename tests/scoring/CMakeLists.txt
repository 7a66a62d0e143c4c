target_sources(tensor_tests PRIVATE retrieval_test.cpp starter_test.cpp taught_model_test.cpp)
