sav_add_tensor_program(commands_tests select_test.cpp settings_test.cpp)
target_link_libraries(commands_tests PRIVATE sav_commands GTest::gmock GTest::gtest_main)
add_test(NAME commands COMMAND commands_tests)
