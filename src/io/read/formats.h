/* The formats of maps. Each has a file in grids/ or graphs/, and a row in the table of formats.c.
 * loading.h says what a reader must leave. A sniffer only says whether a source is of its format.
 */
#ifndef WF_IO_READ_FORMATS_H
#define WF_IO_READ_FORMATS_H

#include "io/read/loading.h"

typedef wf_status wf_reader(wf_loading *loading);
typedef bool wf_sniffer(const wf_loading *loading);
typedef wf_status wf_header_sniffer(const wf_source *source, bool *found, wf_error *error);

wf_reader wf_read_movingai, wf_read_text_grid, wf_read_json_grid, wf_read_npy, wf_read_image,
    wf_read_costmap, wf_read_ros, wf_read_gis, wf_read_open_grid, wf_read_edges, wf_read_points,
    wf_read_dimacs, wf_read_orlib, wf_read_tsplib, wf_read_osm, wf_read_graphml, wf_read_lines;

wf_sniffer wf_is_movingai, wf_is_character_grid, wf_is_json_grid, wf_is_npy, wf_is_image, wf_is_ros,
    wf_is_gis_raster, wf_is_ascii_raster, wf_is_open_grid, wf_is_point_layer, wf_is_dimacs,
    wf_is_orlib, wf_is_tsplib, wf_is_osm, wf_is_graphml, wf_is_line_layer;

/* Sets `has_lines` of a layer. */
wf_status wf_look_for_lines(wf_loading *loading);

wf_header_sniffer wf_is_edge_list, wf_is_point_table;

#endif
