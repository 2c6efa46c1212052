# Random studies, their answers by brute force and the checks that the tests of siting share.
add_library(wayfield_brute STATIC study.c brute.c checks.c properties.c)
wayfield_target(wayfield_brute)
target_include_directories(wayfield_brute PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(wayfield_brute PUBLIC wayfield_model)

wayfield_tests(wayfield_brute wayfield_failing)
