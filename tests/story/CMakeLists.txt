sav_add_tests(story SOURCES interest_test.cpp shortening_test.cpp tightening_test.cpp USES story)
