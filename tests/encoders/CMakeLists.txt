add_subdirectory(tokenizers)

target_sources(tensor_tests PRIVATE encoders_test.cpp people_heads_test.cpp whisper_test.cpp)

# For tests/python/test_encoders.py.
sav_add_tensor_program(run_encoder run_encoder.cpp)
