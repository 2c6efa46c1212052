/* Handing a file to GDAL: whether it is one for GDAL, under which name, and which part of it. */
#include "io/read/gis_files.h"

#include "base/platform/strings.h"

#include <string.h>

static bool is_vrt(const wf_source *source) {
    enum { SEARCHED = 1024 }; /* room for a declaration and comments before the root element */
    return *wf_source_start(source) == '<' &&
           wf_source_start_holds(source, SEARCHED, "<VRTDataset");
}

wf_gis_kind wf_gis_kind_of(const wf_source *source) {
    static const struct {
        const char *magic;
        size_t length;
        wf_gis_kind kind;
    } marks[] = {
        {"II*\0", 4, WF_GIS_RASTER},
        {"MM\0*", 4, WF_GIS_RASTER},
        {"II+\0", 4, WF_GIS_RASTER},
        {"MM\0+", 4, WF_GIS_RASTER},
        {"CDF\1", 4, WF_GIS_RASTER},
        {"CDF\2", 4, WF_GIS_RASTER},
        {"CDF\5", 4, WF_GIS_RASTER},
        {"\x89HDF", 4, WF_GIS_RASTER},
        {"EHFA_HEADER_TAG", 15, WF_GIS_RASTER},
        {"\0\0\x27\x0a", 4, WF_GIS_LAYER},
        {"SQLite format 3", 15, WF_GIS_PACKAGE},
    };
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        if (wf_source_starts_with(source, marks[i].magic, marks[i].length)) {
            return marks[i].kind;
        }
    }
    if (is_vrt(source)) {
        return WF_GIS_RASTER;
    }
    const char *text = wf_source_start(source);
    bool geojson =
        *text == '{' && (strstr(text, "\"features\"") || strstr(text, "\"coordinates\""));
    return geojson ? WF_GIS_LAYER : WF_NOT_GIS;
}

/* ---- Choices ---- */

typedef struct gis_request {
    wf_dataset *dataset;
    const wf_source *source;
    wf_error *error;
    bool only_asks; /* the reading itself is still to come */
    char path[2 * sizeof(wf_path_buffer)];
} gis_request;

/* Each choice of a layer serves once, in order, so that a file can give both farms and barns. */
static wf_status choose_layer(void *context, char **names, size_t count, size_t *index) {
    const gis_request *given = context;
    const wf_source *source = given->source;
    wf_choice *best = NULL;
    *index = 0;
    for (wf_choice *choice = wf_source_choice(source, WF_CHOICE_LAYER, NULL); choice;
         choice = wf_source_choice(source, WF_CHOICE_LAYER, choice)) {
        for (size_t i = 0; i < count; i++) {
            if (!wf_strcasecmp(names[i], choice->value) &&
                (!best || (best->used && !choice->used))) {
                best = choice;
                *index = i;
            }
        }
    }
    if (!best && count > 1) {
        wf_explain(given->error, "has %zu layers; say --layer NAME for one of", count);
        for (size_t i = 0; i < count; i++) {
            wf_explain_more(given->error, "%s %s", i ? "," : "", wf_quoted(names[i]).text);
        }
        return WF_INVALID;
    }
    if (best && !given->only_asks) {
        best->used = true;
        if (count > 1) {
            wf_note_reading(given->dataset, "layer %s of %s", wf_quoted(names[*index]).text,
                            wf_base_name(source->path));
        }
    }
    return WF_OK;
}

wf_status wf_choose_band(wf_dataset *dataset, const wf_source *source, int count, int *band,
                         wf_error *error) {
    wf_choice *choice = wf_source_choice(source, WF_CHOICE_BAND, NULL);
    size_t number = 1;
    if (choice && wf_parse_count(choice->value, (size_t)count, &number)) {
        choice->used = true;
        *band = (int)number;
        wf_note(dataset, "band", "%d of %d", *band, count);
        return WF_OK;
    }
    *band = 1;
    if (count != 1) {
        return wf_fail(error, WF_INVALID, "has %d bands; say --band N for one from 1 to %d", count,
                       count);
    }
    return WF_OK;
}

static wf_status choose_band(void *context, int count, int *band) {
    const gis_request *given = context;
    return wf_choose_band(given->dataset, given->source, count, band, given->error);
}

static wf_status note_input(void *context, const char *path) {
    const gis_request *given = context;
    return wf_note_input(given->dataset, path, given->error);
}

/* ---- Names ---- */

/* Whether there is a file with one of these endings in place of the path's own, or after it. */
static wf_status find_companion(const char *path, const char *const *endings, bool *found,
                                wf_error *error) {
    for (*found = false; *endings && !*found; endings++) {
        char *instead = wf_path_with_ending(path, *endings);
        char *after = wf_join(path, strlen(path), *endings);
        bool made = instead && after;
        *found = made && (wf_is_file(instead) || wf_is_file(after));
        wf_free(instead);
        wf_free(after);
        if (!made) {
            return wf_no_memory(error);
        }
    }
    return WF_OK;
}

/* The name is absolute, so that GDAL cannot take it for an address or a driver's prefix. A link
 * keeps its own name if its companions are beside it, as under git-annex and DVC. */
static wf_status name_file(gis_request *given) {
    static const char *const companions[] = {".tfw",     ".TFW", ".tifw", ".pgw", ".wld",
                                             ".aux.xml", ".msk", ".shx",  ".SHX", NULL};
    const char *name = given->source->path;
    bool beside = false;
    WF_TRY(find_companion(name, companions, &beside, given->error));
    char *folder = wf_path_beside(name, ".");
    if (!folder) {
        return wf_no_memory(given->error);
    }
    wf_path_buffer real;
    wf_status status =
        wf_real_path(beside ? folder : name, &real) ? WF_OK : wf_system_error(given->error);
    wf_free(folder);
    if (status) {
        return status;
    }
    const char *guard = wf_starts_with(real.text, "/vsi") ? "/." : ""; /* from GDAL's own folders */
    (void)snprintf(given->path, sizeof given->path, "%s%s%s%s", guard, real.text, beside ? "/" : "",
                   beside ? wf_base_name(name) : "");
    return WF_OK;
}

/* An encoding that is chosen for all tables leaves a shapefile alone that states its own. */
static wf_status choose_encoding(const gis_request *given, const char **encoding) {
    const wf_source *source = given->source;
    wf_choice *choice = wf_source_choice(source, WF_CHOICE_ENCODING, NULL);
    if (!choice || !wf_source_is_named(source, ".shp")) {
        return WF_OK;
    }
    bool stated = false;
    wf_status status = find_companion(source->path, (const char *const[]){".cpg", ".CPG", NULL},
                                      &stated, given->error);
    if (choice->file || !stated) {
        choice->used = true;
        *encoding = choice->value;
    }
    return status;
}

/* A file on disk is given by name, so that GDAL finds its companions. */
static wf_status prepare_request(gis_request *given, const wf_gdal **gdal, wf_gis_file *file) {
    const wf_source *source = given->source;
    *file = (wf_gis_file){.bytes = source->bytes,
                          .size = source->size,
                          .context = given,
                          .choose_layer = choose_layer,
                          .choose_band = choose_band,
                          .note_input = note_input};
    WF_TRY(wf_load_gdal(gdal, given->error));
    if (source->on_disk) {
        WF_TRY(name_file(given));
        file->path = given->path;
    }
    return choose_encoding(given, &file->encoding);
}

wf_status wf_package_kind(wf_dataset *dataset, wf_source *source, wf_gis_kind *kind,
                          wf_error *error) {
    gis_request given = {dataset, source, error, .only_asks = true};
    const wf_gdal *gdal = NULL;
    wf_gis_file file;
    bool raster = false;
    WF_TRY(prepare_request(&given, &gdal, &file));
    WF_TRY(gdal->holds_raster(&file, &raster, error));
    *kind = raster ? WF_GIS_RASTER : WF_GIS_LAYER;
    return WF_OK;
}

wf_status wf_peek_at_layer(wf_dataset *dataset, const wf_source *source,
                           const wf_gis_visitor *visitor, wf_error *error) {
    gis_request given = {dataset, source, error, .only_asks = true};
    const wf_gdal *gdal = NULL;
    wf_gis_file file;
    WF_TRY(prepare_request(&given, &gdal, &file));
    return gdal->read_features(&file, visitor, error);
}

wf_status wf_visit_gis(wf_dataset *dataset, wf_source *source, const wf_gis_visitor *visitor,
                       wf_error *error) {
    gis_request given = {dataset, source, error, .only_asks = false};
    const wf_gdal *gdal = NULL;
    wf_gis_file file;
    WF_TRY(prepare_request(&given, &gdal, &file));
    if (file.path) {
        wf_source_close(source);
    }
    return visitor->feature ? gdal->read_features(&file, visitor, error)
                            : gdal->read_raster(&file, visitor, error);
}
