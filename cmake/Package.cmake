# Headers, the CMake package and the Debian package.
include(CMakePackageConfigHelpers)

install(DIRECTORY include/wayfield TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/wayfield)
write_basic_package_version_file(wayfield-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT wayfield NAMESPACE wayfield:: FILE wayfield-targets.cmake
        DESTINATION ${package_folder})
install(FILES cmake/wayfield-config.cmake ${PROJECT_BINARY_DIR}/wayfield-config-version.cmake
        DESTINATION ${package_folder})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Wayfield authors")
  set(CPACK_PACKAGE_DESCRIPTION "The wayfield program, and the C libraries with their headers.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-dejavu-core)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  include(CPack)
endif()
