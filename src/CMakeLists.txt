# The core library.
find_package(Threads REQUIRED)

function(core_objects target)
  add_library(${target} OBJECT ${ARGN})
  wayfield_target(${target})
  target_include_directories(${target} PRIVATE . ../include)
  set(parts ${parts} ${target} PARENT_SCOPE)
endfunction()

set(parts)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     base/*.c map/*.c search/*.c plan/*.c site/*.c)
list(FILTER sources EXCLUDE REGEX ^base/platform/io/)
set(kernels ${sources})
list(FILTER sources EXCLUDE REGEX /kernel/)
list(FILTER kernels INCLUDE REGEX /kernel/)
core_objects(wayfield_objects ${sources})

# Each source in a kernel/ folder is compiled once for each CPU level; see base/cpu.h.
set(levels baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  list(APPEND levels avx2 avx512)
  set(avx2_flags -mavx2 -mbmi -mbmi2 -mpopcnt)
  set(avx512_flags ${avx2_flags} -mavx512f -mavx512vl -mavx512dq -mavx512bw)
endif()
foreach(level IN LISTS levels)
  core_objects(wayfield_${level} ${kernels})
  target_compile_definitions(wayfield_${level} PRIVATE WF_LEVEL=${level})
  target_compile_options(wayfield_${level} PRIVATE ${${level}_flags})
endforeach()

wayfield_library(wayfield OBJECTS ${parts})

if(WAYFIELD_IO AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/io/CMakeLists.txt)
  add_subdirectory(io)
endif()
