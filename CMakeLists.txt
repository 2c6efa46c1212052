cmake_minimum_required(VERSION 3.21)
project(wayfield VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Exact routes, replanning, distance fields and siting on grids and graphs")

option(WAYFIELD_TESTS "Build the tests" OFF)
option(WAYFIELD_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

# The settings of every target in the project. Contraction into fused multiply-adds is off because
# it would make results differ between processors.
function(wayfield_target target)
  set_target_properties(${target} PROPERTIES C_STANDARD 17 C_VISIBILITY_PRESET hidden
                        POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wstrict-prototypes
    -Wmissing-prototypes -Wformat=2 -Wvla $<$<BOOL:${WAYFIELD_WERROR}>:-Werror>)
endfunction()

add_subdirectory(src)

if(WAYFIELD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
