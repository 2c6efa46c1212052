# Each C example becomes build/examples/NAME.
foreach(name first lpa game)
  add_executable(example_${name} ${name}.c)
  wayfield_target(example_${name})
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
endforeach()
target_link_libraries(example_first PRIVATE wayfield)
target_link_libraries(example_lpa PRIVATE wayfield)
target_link_libraries(example_game PRIVATE wayfield_io)
