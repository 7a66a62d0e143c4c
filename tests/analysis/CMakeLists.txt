sav_add_tests(analysis SOURCES roles_test.cpp USES analysis)
