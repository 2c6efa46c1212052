add_library(wayfield_scratch STATIC scratch.c)
wayfield_target(wayfield_scratch)
target_link_libraries(wayfield_scratch PUBLIC wayfield_io PkgConfig::CMOCKA)

wayfield_tests(wayfield_scratch wayfield_failing)

# The shared library for files has its own copy of the helpers that allocate.
add_executable(io_allocator_shared test_allocator.c scratch.c)
wayfield_target(io_allocator_shared)
target_link_libraries(io_allocator_shared PRIVATE wayfield_io_shared wayfield_failing PkgConfig::CMOCKA)
add_test(NAME io_allocator_shared COMMAND io_allocator_shared)

foreach(test io_allocation io_allocator io_allocator_shared io_lines)
  target_compile_definitions(${test} PRIVATE SEEDS="${PROJECT_SOURCE_DIR}/tests/fuzz/seeds"
                             HAVE_GDAL=$<TARGET_EXISTS:wayfield_gdal>)
endforeach()
