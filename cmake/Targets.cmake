# How the project's targets are built and installed.

# The settings of every target. Contraction into fused multiply-adds is off because it would make
# results differ between processors.
function(wayfield_target target)
  set_target_properties(${target} PROPERTIES C_STANDARD 17 C_VISIBILITY_PRESET hidden
                        POSITION_INDEPENDENT_CODE ON BUILD_RPATH ${PROJECT_BINARY_DIR}
                        WAYFIELD_OWN ON)
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -fno-trapping-math
    -fno-semantic-interposition
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wstrict-prototypes
    -Wmissing-prototypes -Wformat=2 -Wvla $<$<BOOL:${WAYFIELD_WERROR}>:-Werror>)
  # A sanitizer's checks can make a kernel's loop too large to unroll, which Clang warns of.
  if(CMAKE_C_FLAGS MATCHES "-fsanitize" AND CMAKE_C_COMPILER_ID MATCHES "Clang")
    target_compile_options(${target} PRIVATE -Wno-pass-failed)
  endif()
  # A sanitizer calls dlopen from its own library, which heeds only the older kind of run path.
  if(CMAKE_C_FLAGS MATCHES "-fsanitize" AND NOT APPLE)
    target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
  endif()
endfunction()

# The run path that means "the folder of this file".
if(APPLE)
  set(WAYFIELD_ORIGIN @loader_path)
else()
  set(WAYFIELD_ORIGIN $ORIGIN)
endif()

# wayfield_use(TARGET NAME HEADER LIBRARY [FOLDER...])
#
# Gives a target an optional library, whose header may be in a FOLDER below the usual places. Sets
# WF_HAVE_<NAME> to 1 or 0, as a variable and as a macro in the target's sources.
function(wayfield_use target name header library)
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${ARGN})
  find_library(${name}_LIBRARY ${library})
  if(${name}_INCLUDE_DIR AND ${name}_LIBRARY AND NOT name IN_LIST WAYFIELD_WITHOUT)
    set(found 1)
    target_include_directories(${target} SYSTEM PRIVATE ${${name}_INCLUDE_DIR})
    target_link_libraries(${target} PRIVATE ${${name}_LIBRARY})
    set_property(TARGET ${target} APPEND PROPERTY WAYFIELD_LINKS ${${name}_LIBRARY})
  else()
    set(found 0)
    message(STATUS "Wayfield: building without ${name}")
  endif()
  target_compile_definitions(${target} PRIVATE WF_HAVE_${name}=${found})
  set(WF_HAVE_${name} ${found} PARENT_SCOPE)
endfunction()

# wayfield_library(NAME OBJECTS target... [LIBRARIES name...])
#
# Makes the static library NAME and the shared NAME_shared from object libraries, linked with the
# LIBRARIES and with whatever wayfield_use found. Users know them as wayfield::NAME and
# wayfield::NAME_shared.
function(wayfield_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OBJECTS;LIBRARIES")
  foreach(part IN LISTS arg_OBJECTS)
    list(APPEND objects $<TARGET_OBJECTS:${part}>)
    get_property(found TARGET ${part} PROPERTY WAYFIELD_LINKS)
    list(APPEND arg_LIBRARIES ${found})
  endforeach()

  add_library(${name} STATIC ${objects})
  add_library(${name}_shared SHARED ${objects})
  # Until 1.0, a minor version may change the binary interface.
  set_target_properties(${name}_shared PROPERTIES OUTPUT_NAME ${name} VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} INSTALL_RPATH ${WAYFIELD_ORIGIN}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} BUILD_RPATH ${PROJECT_BINARY_DIR}
    EXCLUDE_FROM_ALL $<NOT:$<BOOL:${WAYFIELD_INSTALL}>>)
  foreach(target ${name} ${name}_shared)
    add_library(wayfield::${target} ALIAS ${target})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${target} PRIVATE ${arg_LIBRARIES} Threads::Threads PUBLIC m)
  endforeach()

  if(NOT name STREQUAL "wayfield")
    target_link_libraries(${name} PUBLIC wayfield)
    # The static core comes second, to supply only the helpers that the shared one hides.
    target_link_libraries(${name}_shared PUBLIC wayfield_shared PRIVATE wayfield)
    if(NOT APPLE)
      target_link_options(${name}_shared PRIVATE LINKER:--exclude-libs,ALL)
    endif()
    # A program that holds the static library must be able to find the modules. The project's own
    # do so by BUILD_RPATH, which unlike this option does not stay in them once they are installed.
    set(outsider $<NOT:$<BOOL:$<TARGET_PROPERTY:WAYFIELD_OWN>>>)
    target_link_options(${name} INTERFACE
      $<BUILD_INTERFACE:$<${outsider}:LINKER:-rpath,${PROJECT_BINARY_DIR}>>
      $<INSTALL_INTERFACE:LINKER:-rpath,$<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}>)
    set(requires "wayfield = ${PROJECT_VERSION}")
  endif()

  if(WAYFIELD_INSTALL)
    install(TARGETS ${name} ${name}_shared EXPORT wayfield
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    file(RELATIVE_PATH to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
    list(TRANSFORM arg_LIBRARIES REPLACE "^.*/lib([^/.]+)[^/]*$" "\\1")
    list(TRANSFORM arg_LIBRARIES PREPEND -l)
    list(JOIN arg_LIBRARIES " " links)
    configure_file(${PROJECT_SOURCE_DIR}/cmake/library.pc.in ${name}.pc @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc
            DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  endif()
endfunction()

# wayfield_module(NAME [SOURCE...])
#
# Makes the module wayfield_<name>, whose file wayfield_io knows as WF_<NAME>_MODULE. It is placed
# where dlopen finds it by that bare name: on the run path of whatever loads it.
function(wayfield_module name)
  string(TOLOWER wayfield_${name} target)
  add_library(${target} MODULE ${ARGN})
  wayfield_target(${target})
  target_link_libraries(${target} PRIVATE Threads::Threads m)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${target}-${PROJECT_VERSION}
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_compile_definitions(wayfield_io_objects PRIVATE
                             WF_${name}_MODULE="$<TARGET_FILE_NAME:${target}>")
  add_dependencies(wayfield_io ${target})
  add_dependencies(wayfield_io_shared ${target})
  if(WAYFIELD_INSTALL)
    install(TARGETS ${target} DESTINATION ${CMAKE_INSTALL_LIBDIR})
  endif()
endfunction()

# Makes a target the `wayfield` program.
function(wayfield_program target)
  file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME wayfield
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH ${WAYFIELD_ORIGIN}/${to_libraries})
  if(WAYFIELD_INSTALL)
    install(TARGETS ${target})
    install(FILES ${PROJECT_SOURCE_DIR}/cli/wayfield.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  endif()
endfunction()
