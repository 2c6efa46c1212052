/* Siting by brute force, on costs from the reference Dijkstra. It shares no code with the library.
 */
#ifndef TESTS_BRUTE_H
#define TESTS_BRUTE_H

#include "model.h"

enum { MOST_FARMS = 400, MOST_SITES = 12000 };

typedef struct study {
    wf_map *map; /* NULL for a matrix */
    size_t farm_count;
    size_t site_count;
    double *costs; /* a row for each farm */
    wf_node nodes[MOST_FARMS];
    double weights[MOST_FARMS];
    bool passable[MOST_SITES];
    uint8_t allowed[MOST_SITES];
    wf_node existing[2];
    wf_site_options options;
} study;

/* Farms on a grid of noise, hills and scattered walls. It has no `costs` to check against. */
study *rough_study(int width, int height, size_t farm_count, const wf_grid_options *rules);

/* Random farms on a map, with a random direction, and default options otherwise. */
study *map_study(const model *map, size_t farm_count);

/* Random costs: between points of the plane, or with no pattern and some pairs not joined. */
study *matrix_study(size_t farm_count, size_t site_count, bool planar);

void free_study(study *given);

/* Sets the objective and the barns, and draws a cover radius, allowed land and existing barns. */
void constrain(study *given, wf_objective objective, size_t barns);

wf_status solve(const study *given, wf_siting **siting);

/* The total with these new barns and the existing ones. */
double total_with(const study *given, const wf_node *sites, size_t count);

/* The best total, from every way to share out few farms or every choice among few sites. */
double best_total(const study *given);

/* Checks all that a siting says against the costs, and its total and bound against the best. */
void check_siting(const study *given, wf_status status, const wf_siting *siting, double best);

/* Solves, and checks against the best total. */
void check_study(const study *given);

/* Checks that two sitings are the same to the last bit. */
void check_same(const wf_siting *one, const wf_siting *other);

#endif
