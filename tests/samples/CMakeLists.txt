target_sources(tensor_tests PRIVATE corpus_test.cpp sample_test.cpp splits_test.cpp)
