# The extension module. It uses only Python's stable interface, so one build serves 3.11 and later.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
Python_add_library(wayfield_python MODULE ${sources})
wayfield_target(wayfield_python)
target_compile_definitions(wayfield_python PRIVATE Py_LIMITED_API=0x030B0000)
target_link_libraries(wayfield_python PRIVATE wayfield_io)
if(NOT APPLE)
  target_link_options(wayfield_python PRIVATE LINKER:--exclude-libs,ALL)
endif()
set_target_properties(wayfield_python PROPERTIES OUTPUT_NAME _core SUFFIX .abi3.so
  LIBRARY_OUTPUT_DIRECTORY wayfield INSTALL_RPATH ${WAYFIELD_ORIGIN})

if(SKBUILD)
  install(TARGETS wayfield_python DESTINATION wayfield)
  foreach(module wayfield_gdal wayfield_cairo)
    if(TARGET ${module})
      install(TARGETS ${module} DESTINATION wayfield)
    endif()
  endforeach()
else()
  # Links to the sources make this build folder a place to import the package from.
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} wayfield/*.py)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/wayfield)
  foreach(module IN LISTS modules)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module}
         SYMBOLIC)
  endforeach()
endif()
