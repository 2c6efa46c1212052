/* Formats that users bring and Wayfield does not read. Taken for a grid or a table, such a file
 * would be refused with advice that cannot help. */
#include "io/text/source.h"

#include <string.h>

#define AS_TABLE "save the table as CSV"
#define AS_EDGES "save its edges as a table of from, to and cost"
#define AS_LAYER "convert it with ogr2ogr, to GeoPackage or CSV"
#define UNPACK "unpack it first, since only gzip is read as it is"

static const struct {
    const char *start;
    const char *what;
} formats[] = {
    {"PK\x03\x04", "a workbook or another ZIP archive; " AS_TABLE ", or unpack the archive"},
    {"\xd0\xcf\x11\xe0", "a workbook; " AS_TABLE},
    {"PAR1", "a Parquet file; " AS_TABLE},
    {"ARROW1", "an Arrow or Feather file; " AS_TABLE},
    {"fgb\x03", "a FlatGeobuf file; " AS_LAYER},
    {"\x80\x04\x95", "a Python pickle"},
    {"\x80\x05\x95", "a Python pickle"},
    {"BZh91AY", "packed with bzip2; " UNPACK},
    {"\xfd"
     "7zXZ",
     "packed with xz; " UNPACK},
    {"\x28\xb5\x2f\xfd", "packed with Zstandard; " UNPACK},
    {"%PDF-", "a PDF document"},
    {"\xff\xd8\xff", "a JPEG image, whose colours are not exact; save the map as PNG"},
    {"GIF89a", "a GIF image; save the map as PNG"},
    {"GIF87a", "a GIF image; save the map as PNG"},
    {"graph [", "a graph in GML; " AS_EDGES},
    {"digraph ", "a graph in DOT; " AS_EDGES},
    {"strict graph ", "a graph in DOT; " AS_EDGES},
    {"strict digraph ", "a graph in DOT; " AS_EDGES},
    {"*Vertices", "a Pajek network; " AS_EDGES},
    {"*vertices", "a Pajek network; " AS_EDGES},
    {"%%MatrixMarket", "a Matrix Market file; " AS_EDGES},
    {"<graphml", "a graph in GraphML, which can only be the map"},
    {"<?xml", "an XML document, such as GraphML, KML or OpenStreetMap's; " AS_TABLE},
    {"<!DOCTYPE", "a web page"},
    {"<html", "a web page"},
    {"version https://git-lfs", "a pointer of Git LFS, not the file itself"},
};

static bool is_json_of_objects(const char *text) {
    if (*text == '[') {
        text += 1 + strspn(text + 1, " \t\r\n");
    }
    return *text == '{' && text[1 + strspn(text + 1, " \t\r\n")] == '"';
}

/* NULL if the file is in none of these formats. */
static const char *describe(const wf_source *source) {
    const char *text = wf_source_start(source);
    if (is_json_of_objects(text)) {
        return "JSON, but neither GeoJSON nor an array of rows; " AS_TABLE;
    }
    if (wf_source_is_pbf(source)) {
        return "an OpenStreetMap extract, which can only be the map, in the format osm";
    }
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        if (!strncmp(text, formats[i].start, strlen(formats[i].start))) {
            return formats[i].what;
        }
    }
    return NULL;
}

wf_status wf_refuse_unsupported(const wf_source *source, wf_error *error) {
    const char *what = describe(source);
    return what ? wf_fail(error, WF_UNSUPPORTED, "cannot be read, as it is %s", what) : WF_OK;
}
