# The wayfield program. It sees only the public headers.
find_library(JANSSON_LIBRARY jansson REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(wayfield_cli ${sources})
wayfield_target(wayfield_cli)
target_include_directories(wayfield_cli PRIVATE .)
target_include_directories(wayfield_cli SYSTEM PRIVATE ${JANSSON_INCLUDE_DIR})
target_link_libraries(wayfield_cli PRIVATE wayfield_io ${JANSSON_LIBRARY})
wayfield_program(wayfield_cli)
