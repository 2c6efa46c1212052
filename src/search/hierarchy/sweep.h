/* Weights between many nodes by the hierarchy: restricted PHAST (Delling, Goldberg and Werneck
 * 2011). A few roots climb, one in each lane, and one sweep takes them all down to the leaves.
 *
 * The sweep needs only the leaves' ancestors. It takes them in preorder, so a node's own ancestors
 * are always the last that it met at each depth, and its memory is one row for each. */
#ifndef WF_SEARCH_HIERARCHY_SWEEP_H
#define WF_SEARCH_HIERARCHY_SWEEP_H

#include "base/cpu.h"
#include "search/hierarchy/climb.h"

enum { WF_SWEEP_LANES = 32 };

typedef struct wf_lanes {
    double of[WF_SWEEP_LANES];
} wf_lanes;

typedef struct wf_station {
    wf_rank rank;
    uint32_t end; /* of its arcs, which follow the last station's */
    uint16_t depth;
    bool is_leaf;
    uint32_t row; /* how many stations before it are leaves */
} wf_station;

/* The part of a hierarchy that leads down to some leaves. Threads share it. */
typedef struct wf_descent {
    const wf_hierarchy *hierarchy;
    wf_cpu cpu;
    wf_way climbing; /* the way of the roots' weights */
    wf_station *stations;
    size_t station_count;
    uint16_t *head_depths; /* for each arc */
    double *weights;
    uint32_t *row_of; /* for each leaf, that of its station */
    size_t row_count;
} wf_descent;

/* The map has a hierarchy. In reverse, routes lead from the leaves to the roots. Release it
 * whatever happens. False when memory runs out. */
bool wf_descent_open(wf_descent *descent, const wf_map *map, const wf_node *leaves,
                     size_t leaf_count, bool reverse);
void wf_descent_release(wf_descent *descent);

/* One thread's memory. Start from zeros. */
typedef struct wf_sweep {
    wf_climb climb;
    char *memory;        /* of the rest, which are aligned to their size */
    wf_lanes *ancestors; /* for each depth, the rank of each root's */
    wf_lanes *climbed;   /* and its g */
    wf_lanes *g;         /* of the station last met at each depth */
    wf_lanes *rows;      /* the answer: the weights for each leaf */
} wf_sweep;

/* For up to WF_SWEEP_LANES roots. False when memory runs out. */
bool wf_sweep_run(wf_sweep *sweep, const wf_descent *descent, const wf_node *roots, size_t count);
void wf_sweep_release(wf_sweep *sweep);

typedef struct wf_sweep_kernel {
    void (*descend)(const wf_sweep *sweep, const wf_descent *descent);
} wf_sweep_kernel;

WF_DECLARE_KERNEL(wf_sweep_kernel, wf_sweep_loops);

#endif
