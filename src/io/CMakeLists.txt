# The library for files and pictures, and its modules. Every outside library is optional.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c ../draw/*.c ../base/platform/io/*.c)

add_library(wayfield_io_objects OBJECT ${sources})
wayfield_target(wayfield_io_objects)
target_include_directories(wayfield_io_objects PRIVATE .. ../../include)
wayfield_use(wayfield_io_objects PNG png.h png)
wayfield_use(wayfield_io_objects ZLIB zlib.h z)
wayfield_use(wayfield_io_objects YAML yaml.h yaml)
wayfield_use(wayfield_io_objects EXPAT expat.h expat)
wayfield_use(wayfield_io_objects PROTOBUF_C protobuf-c/protobuf-c.h protobuf-c)
wayfield_use(wayfield_io_objects BZIP2 bzlib.h bz2)
wayfield_library(wayfield_io OBJECTS wayfield_io_objects LIBRARIES ${CMAKE_DL_LIBS})

file(GLOB sources CONFIGURE_DEPENDS ../modules/gdal/*.c)
add_library(wayfield_gdal_objects OBJECT EXCLUDE_FROM_ALL ${sources} ../base/error.c
            ../base/platform/io/files.c)
wayfield_target(wayfield_gdal_objects)
target_include_directories(wayfield_gdal_objects PRIVATE .. ../../include)
wayfield_use(wayfield_gdal_objects GDAL gdal.h gdal gdal)
if(WF_HAVE_GDAL)
  wayfield_module(GDAL)
  target_link_libraries(wayfield_gdal PRIVATE wayfield_gdal_objects)
endif()

# Pango's headers lie in many folders, which only pkg-config knows.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(CAIRO QUIET IMPORTED_TARGET cairo>=1.16 cairo-png cairo-svg cairo-pdf
                    pangocairo>=1.44 gobject-2.0)
endif()
if(CAIRO_FOUND AND NOT "CAIRO" IN_LIST WAYFIELD_WITHOUT)
  file(GLOB sources CONFIGURE_DEPENDS ../modules/cairo/*.c)
  wayfield_module(CAIRO ${sources} ../base/error.c)
  target_include_directories(wayfield_cairo PRIVATE .. ../../include)
  target_link_libraries(wayfield_cairo PRIVATE PkgConfig::CAIRO)
else()
  message(STATUS "Wayfield: building without CAIRO")
endif()
