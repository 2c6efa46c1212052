# The program that run.py times.
add_executable(wayfield-bench driver.c)
wayfield_target(wayfield-bench)
target_link_libraries(wayfield-bench PRIVATE wayfield)
set_target_properties(wayfield-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
