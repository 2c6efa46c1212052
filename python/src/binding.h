/* What the files of the extension module share.
 *
 * The module is a flat list of functions over capsules; the classes are in Python. This layer
 * answers for safety: every size and node is checked here, and every object is used under its lock.
 * Small arrays arrive as bytes, which no other thread can change once they have been checked. */
#ifndef WF_PYTHON_BINDING_H
#define WF_PYTHON_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "lock.h"

#include <stdlib.h>
#include <string.h>
#include <wayfield/io.h>
#include <wayfield/layers.h>
#include <wayfield/placement.h>
#include <wayfield/report.h>
#include <wayfield/streets.h>
#include <wayfield/wayfield.h>
#include <wayfield/words.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* ---- Handles: the library's objects, in capsules (handle.c) ---- */

typedef enum handle_kind { MAP, SEARCHER, BATCH, FIELD, REPLANNER } handle_kind;

typedef struct handle {
    handle_kind kind;
    union {
        void *object;
        wf_map *map;
        wf_searcher *searcher;
        wf_batch *batch;
        wf_field *field;
        wf_replanner *replanner;
    };
    wf_dataset *dataset;   /* of a map */
    bool loaded;           /* the dataset owns the map */
    bool streets;          /* of a map */
    struct handle *parent; /* the map that it works on, or the source that a map follows */
    struct handle *lender; /* of streets with stops: the map whose dataset has the ids and shapes */
    PyObject *capsule;     /* its own, borrowed */
    uint64_t followed;     /* of a map or a field: the parent's version that it shows */
    wf_map_info info;      /* of the map; read only the parts that edits do not change */
    long process;          /* of a batch: the one that has its threads */
    rw_lock lock;          /* a map that follows a source uses that one's */
    bool torn;             /* another thread was changing it when this process was forked */
    struct handle *older;
    struct handle *newer;
} handle;

/* The list of all handles, which the interpreter lock guards. */
extern handle *newest_handle;

/* Moves a filled-in handle into a capsule. On failure its objects are freed. */
PyObject *handle_wrap(handle contents);

/* The handle in a capsule, or NULL with an exception set. */
handle *handle_of(PyObject *capsule, handle_kind kind);

/* The grid that this one is an inflation of, or NULL. */
const handle *inflated_from(const handle *map);

/* Of an inflated grid, streets with stops or a field, whose parent is locked: whether that has been
 * edited since the last catch_up. */
bool is_behind(const handle *follower);
void catch_up(handle *follower);

/* Converters for the "O&" format. */
int to_map(PyObject *capsule, handle **map);
int to_map_or_none(PyObject *capsule, handle **map);
int to_field(PyObject *capsule, handle **field);
int to_replanner(PyObject *capsule, handle **replanner);

/* ---- Calls: work done without the interpreter lock (call.c) ---- */

typedef struct library_call {
    PyThreadState *thread;
    rw_lock *held[2];
    int held_count;
    const handle *map; /* the last that was locked */
    bool holds_off_forks;
    PyObject *progress; /* a callable, None or NULL */
    double next_check;
    bool raised; /* Python code raised an exception meanwhile */
    wf_error error;
} library_call;

/* Releases the interpreter lock and locks `subject`, which may be NULL. An object other than a map
 * is locked in `mode` and its map for reading. Whatever it returns, the call must be ended. */
wf_status call_begin(library_call *call, handle *subject, access_mode mode);

/* The same, to edit one map while reading another. */
wf_status call_begin_pair(library_call *call, handle *edited, handle *other);

/* As call_begin for reading, for work that may enter GDAL or PROJ. No fork cuts it short, and nor
 * does one cut short a call that locks a map for writing. */
wf_status call_begin_io(library_call *call, handle *map);

/* Runs signal handlers now and then. False, with the exception kept, if one raised. */
bool call_goes_on(void *context);

/* A monitor that does the same, and tells `progress`. */
wf_monitor call_monitor(library_call *call, PyObject *progress);

/* Sets the exception for a failure. Needs the interpreter lock. */
void raise_error(wf_status status, const wf_error *error);

/* Explains a bad use, and returns WF_INVALID. */
wf_status call_refuse(library_call *call, const char *reason);

/* Unlocks and takes the interpreter lock back. False, with an exception set, if the call failed. */
bool call_end(library_call *call, wf_status status);

/* call_end in two steps, to copy a result in between. call_unlock returns `result`. */
bool call_rejoin(library_call *call, wf_status status);
PyObject *call_unlock(library_call *call, PyObject *result);

/* Both steps, for a route that belongs to the object that is locked. */
PyObject *call_end_route(library_call *call, wf_status status, const wf_route *route);

/* call_end for a function that returns None. */
PyObject *call_end_none(library_call *call, wf_status status);

/* Ends a call that was to make `contents`, and returns its capsule. */
PyObject *call_end_handle(library_call *call, wf_status status, handle contents);

/* A whole call that only copies something out of the map in a capsule. */
PyObject *call_copy(PyObject *capsule, PyObject *(*copy)(const handle *map));

extern PyObject *unsupported_error;
extern PyObject *with_keywords; /* of _messages.py */

/* ---- Forks (fork.c). Call these without the interpreter lock. ---- */

void hold_off_forks(void);
void allow_forks(void);

/* ---- A grid's rules, as a tuple (rules.c) ---- */

/* A converter for the "O&" format. */
int to_grid_options(PyObject *tuple, wf_grid_options *options);
PyObject *copy_rules(const wf_grid_options *options);

/* (name, words or None, default) for each. */
PyObject *list_rules(void);

/* ---- Terrain (terrain.c) and coordinate systems (systems.c) ---- */

typedef struct held_terrain {
    wf_terrain terrain;
    Py_buffer view; /* of its heights */
} held_terrain;

/* Points the options at a terrain, unless the tuple is None. Release it if this succeeds. */
bool read_terrain(PyObject *tuple, held_terrain *held, wf_grid_options *options);
void release_terrain(held_terrain *held);

/* From a Placing of _core.pyi, which must outlive the options. */
bool read_placement(PyObject *tuple, const wf_grid_options *rules, wf_placement_options *options);

extern PyObject *python_projector; /* `answer` of _systems.py */
extern const wf_projector projector_in_python;

/* ---- Making maps (create.c), their edges (edges.c) and stops (stops.c) ---- */

/* Ends a call that made a map in memory, and gives the map its dataset. The last three may be NULL.
 */
PyObject *end_with_map(library_call *call, wf_status status, handle made, const wf_frame *frame,
                       const char *const *ids, const wf_edge_details *details);

/* From EdgeDetails of _core.pyi, which must outlive them. Release their `ids` with PyMem_Free. */
bool read_edge_details(PyObject *tuple, size_t count, wf_edge_details *details);

/* From a Reach of _core.pyi. */
bool read_reach(PyObject *tuple, const handle *map, wf_reach *reach);

/* Work that may put places on a map. */
typedef struct placing {
    handle *map;
    wf_dataset *dataset; /* to work on: a borrower of streets, or else the map's own */
    handle made;
} placing;

/* Begins a call. Whatever it returns, the call must be ended, and then the placing. */
wf_status begin_placing(library_call *call, handle *map, placing *work);
size_t placed_node_count(const placing *work);

/* (the map that gained stops or None, result). It takes over `result`, and passes on NULL. */
PyObject *end_placing(placing *work, PyObject *result);

/* ---- Values from Python (arguments.c) ---- */

typedef struct node_list {
    const wf_node *items;
    size_t count;
    wf_node single;
} node_list;

/* These return false with an exception set. */
bool read_node(PyObject *number, const handle *subject, wf_node *node);

/* From the arguments (capsule, node). */
bool read_subject_and_node(PyObject *args, handle_kind kind, handle **subject, wf_node *node);

/* From one number, or from the bytes of many, which must outlive the list. */
bool read_nodes(PyObject *object, const handle *subject, node_list *nodes);

/* The same, for a list that pairs up with `first`. */
bool read_pairs(PyObject *object, const handle *subject, const node_list *first, node_list *nodes);

/* Points `*items`, a pointer of any type, at bytes that hold `count` items, or sets it to NULL for
 * None. */
bool read_items(PyObject *bytes, size_t count, size_t size, void *items);

/* An array of rows, held until its view is released. */
bool read_array(PyObject *object, int type, Py_buffer *view, wf_array *array);

/* From what copy_route makes, which must outlive it. */
bool read_route(PyObject *answer, const handle *map, wf_route *route);

/* The same from a tuple of them; release them with PyMem_Free. */
wf_route *read_routes(PyObject *tuple, const handle *map, size_t *count);

/* From Ends of _core.pyi, which must outlive them, as must `nodes`. Release their `ids` with
 * PyMem_Free (shapes.c). */
bool read_sources_tuple(PyObject *tuple, const handle *map, node_list *nodes, wf_sources *sources);

/* The strings of a tuple of `count`, which must outlive them, and then NULL. Release the list with
 * PyMem_Free. */
const char **read_texts(PyObject *tuple, size_t count);

/* The same, but None gives NULL. */
bool read_ids(PyObject *tuple, size_t count, const char ***ids);

/* A converter for the "O&" format. */
int to_route_options(PyObject *tuple, wf_route_options *options);

/* wf_read_options, to be freed if this succeeds (load.c). */
bool read_read_options(PyObject *tuple, wf_read_options *options);
void free_read_options(wf_read_options *options);

/* ---- Values for Python (results.c) ---- */

extern PyObject *numpy_empty;

/* A new NumPy array, with `*data` pointed at its items. A layer has the map's shape. */
PyObject *new_array(size_t count, const char *dtype, void *data);
PyObject *new_table(size_t rows, size_t columns, const char *dtype, void *data);
PyObject *new_layer(const handle *subject, const char *dtype, void *data);

/* A new array that holds these nodes, with `*data` pointed at them. */
PyObject *new_nodes(const node_list *nodes, wf_node **data);

/* Returns the array that a call was to fill, or drops it if the call failed. */
PyObject *keep_if(bool filled, PyObject *array);

/* A copy as bytes; None for NULL. */
PyObject *copy_items(const void *items, size_t count, size_t size);

/* As Answer of _core.pyi. The map has been locked since the route was found. */
PyObject *copy_route(const wf_route *route, const handle *map);

/* Ends a call that found routes, and returns a list of them. */
PyObject *call_end_routes(library_call *call, wf_status status, const wf_route *routes,
                          size_t count);

/* The indices of its edges on the map as that is now; None unless that is a graph (edges.c). */
PyObject *copy_route_edges(const wf_route *route, const handle *map);

/* Ends a call that traced shapes, frees them, and returns Traced of _core.pyi (shapes.c). */
PyObject *end_with_shapes(library_call *call, wf_status status, wf_shapes *shapes);

/* A converter from PackedShapes of _core.pyi, which must outlive them (shapes.c). */
int to_shapes(PyObject *tuple, wf_shapes *shapes);

/* A str; None for NULL. */
PyObject *copy_text(const char *text);

/* A list of them; None for NULL. */
PyObject *copy_texts(const char *const *texts, size_t count);

/* The fields of a Frame; None for NULL. */
PyObject *copy_frame(const wf_frame *frame);

/* As Ends of _core.pyi (shapes.c). */
PyObject *copy_sources(const wf_sources *sources);

/* A list of what `copy` makes for each index below `count`. */
PyObject *copy_list(size_t count, PyObject *(*copy)(const void *context, size_t index),
                    const void *context);

/* ---- Sitings (siting.c, study.c and places.c), in the forms of _core.pyi ---- */

PyObject *copy_siting(const wf_siting *siting);
PyObject *copy_places(const wf_places *places);
PyObject *copy_candidates(const wf_candidates *candidates, size_t nodes);

/* The tuple must outlive what is read from it. Without `map`, the sites are not to be used. */
bool read_siting(PyObject *tuple, const handle *map, wf_siting *siting);

/* Checks `size` bytes of levels, of which there may be none. */
bool read_levels(const double *levels, Py_ssize_t size, size_t *count);

typedef struct held_study {
    wf_study study;
    wf_places farms;
    wf_places existing;
    wf_candidates candidates;
    wf_siting *sitings;
    const wf_siting **pointers;
} held_study;

/* As read_siting. `held` starts as zero, and is released whether or not this succeeds. */
bool read_study(PyObject *tuple, const handle *map, held_study *held);
void release_study(held_study *held);

/* ---- Each file's functions ---- */

extern PyMethodDef handle_functions[], create_functions[], map_functions[], snap_functions[],
    edit_functions[], search_functions[], replan_functions[], batch_functions[], field_functions[],
    site_functions[], load_functions[], point_functions[], file_functions[], output_functions[],
    picture_functions[], fork_functions[], terrain_functions[], system_functions[],
    shape_functions[], travel_functions[], siting_functions[], study_functions[], place_functions[],
    title_functions[], edge_functions[], stop_functions[];

/* Python passes every function its module, which none of them needs. */
#define MODULE PyObject *Py_UNUSED(module)
#define FUNCTION(name, flags)                                                                      \
    { #name, (PyCFunction)(void (*)(void))(name), flags, NULL }

#endif
