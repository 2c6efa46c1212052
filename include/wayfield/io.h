/* Files: maps, queries, farms and scripts in; rasters, tables and GeoJSON out. Link wayfield_io.
 *
 * Beside the rules of <wayfield/base.h>:
 * - An input may be gzipped, and the path "-" is standard input. Scripts are never gzipped.
 * - An error names the file and the place in it. A format whose library was missing when Wayfield
 *   was built gives WF_UNSUPPORTED and says what to install.
 * - Numbers are read and written the same in every locale.
 * - Functions that take a const dataset may run on many threads at once. */
#ifndef WAYFIELD_IO_H
#define WAYFIELD_IO_H

#include <wayfield/dataset.h>
#include <wayfield/isochrones.h>
#include <wayfield/layers.h>
#include <wayfield/lines.h>
#include <wayfield/output.h>
#include <wayfield/placement.h>
#include <wayfield/places.h>
#include <wayfield/streets.h>
#include <wayfield/study.h>

#endif
