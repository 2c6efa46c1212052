add_library(wayfield_scratch STATIC scratch.c)
wayfield_target(wayfield_scratch)
target_link_libraries(wayfield_scratch PUBLIC wayfield_io PkgConfig::CMOCKA)

wayfield_tests(wayfield_scratch wayfield_failing)
target_compile_definitions(io_allocation PRIVATE SEEDS="${PROJECT_SOURCE_DIR}/tests/fuzz/seeds")
