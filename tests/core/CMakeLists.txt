# The reference that engines are checked against, and an allocator that fails on demand.
add_library(wayfield_model STATIC model.c generate.c scenario.c)
wayfield_target(wayfield_model)
target_include_directories(wayfield_model PUBLIC .)
target_link_libraries(wayfield_model PUBLIC wayfield PkgConfig::CMOCKA)

add_library(wayfield_failing OBJECT failing.c)
wayfield_target(wayfield_failing)
target_include_directories(wayfield_failing PUBLIC .)
target_link_options(wayfield_failing INTERFACE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc)

wayfield_tests(wayfield_model wayfield_failing)
target_include_directories(core_base PRIVATE ${PROJECT_SOURCE_DIR}/src)
