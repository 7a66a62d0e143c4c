sav_add_tests(tokenizers
  SOURCES
    tokenizer_test.cpp
  USES tokenizers)

if(TARGET PkgConfig::SAV_PCRE2)
  target_sources(tokenizers_tests PRIVATE byte_level_tokenizer_test.cpp)
  target_compile_definitions(tokenizers_tests PRIVATE SAV_HAVE_PCRE2)
endif()
if(TARGET PkgConfig::SAV_SENTENCEPIECE)
  target_sources(tokenizers_tests PRIVATE sentencepiece_tokenizer_test.cpp)
  target_link_libraries(tokenizers_tests PRIVATE PkgConfig::SAV_SENTENCEPIECE)
  target_compile_definitions(tokenizers_tests PRIVATE SAV_HAVE_SENTENCEPIECE)
endif()

# For tests/python/test_tokenizers.py.
add_executable(print_tokens print_tokens.cpp)
target_link_libraries(print_tokens PRIVATE sav_tokenizers)
target_include_directories(print_tokens PRIVATE ${PROJECT_SOURCE_DIR}/tests)
add_dependencies(sav_tests print_tokens)
