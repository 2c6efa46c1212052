/* Wayfield: exact routes, replanning, distance fields and siting on grids and graphs.
 *
 * This header brings in the whole core. Files are in <wayfield/io.h>, pictures in
 * <wayfield/draw.h>. The rules that hold for every function are in <wayfield/base.h>. */
#ifndef WAYFIELD_WAYFIELD_H
#define WAYFIELD_WAYFIELD_H

#include <wayfield/base.h>
#include <wayfield/field.h>
#include <wayfield/map.h>
#include <wayfield/replan.h>
#include <wayfield/route.h>
#include <wayfield/site.h>

#endif
