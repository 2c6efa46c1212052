# The library for files and pictures, and its module for GDAL. Every outside library is optional.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c ../draw/*.c ../base/platform/io/*.c)
file(GLOB module_sources CONFIGURE_DEPENDS ../modules/gdal/*.c)

add_library(wayfield_io_objects OBJECT ${sources})
wayfield_target(wayfield_io_objects)
target_include_directories(wayfield_io_objects PRIVATE .. ../../include)
wayfield_use(wayfield_io_objects PNG png.h png)
wayfield_use(wayfield_io_objects ZLIB zlib.h z)
wayfield_use(wayfield_io_objects YAML yaml.h yaml)
wayfield_library(wayfield_io OBJECTS wayfield_io_objects LIBRARIES ${CMAKE_DL_LIBS})

add_library(wayfield_gdal_objects OBJECT EXCLUDE_FROM_ALL ${module_sources} ../base/error.c
            ../base/platform/io/files.c)
wayfield_target(wayfield_gdal_objects)
target_include_directories(wayfield_gdal_objects PRIVATE .. ../../include)
wayfield_use(wayfield_gdal_objects GDAL gdal.h gdal gdal)
if(WF_HAVE_GDAL)
  add_library(wayfield_gdal MODULE)
  wayfield_target(wayfield_gdal)
  target_link_libraries(wayfield_gdal PRIVATE wayfield_gdal_objects Threads::Threads m)
  wayfield_module(wayfield_gdal)
  target_compile_definitions(wayfield_io_objects PRIVATE
                             WF_GDAL_MODULE="$<TARGET_FILE_NAME:wayfield_gdal>")
  add_dependencies(wayfield_io wayfield_gdal)
  add_dependencies(wayfield_io_shared wayfield_gdal)
endif()
