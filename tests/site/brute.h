/* Siting by brute force, on costs from the reference Dijkstra. It shares no code with the library.
 */
#ifndef TESTS_BRUTE_H
#define TESTS_BRUTE_H

#include "model.h"

enum { MOST_FARMS = MODEL_NODES, MOST_SITES = MODEL_NODES, MOST_EXISTING = 2 };

typedef struct study {
    wf_map *map;     /* NULL for a matrix */
    bool every_node; /* the farms are asked for as every passable node, not listed */
    size_t farm_count;
    size_t site_count;

    /* A row for each farm. A dense study has columns only for the sites that can have a barn. */
    double *costs;
    size_t column_count;
    size_t columns[MOST_SITES];

    wf_node nodes[MOST_FARMS];
    double weights[MOST_FARMS];
    double loads[MOST_FARMS];
    size_t farm_regions[MOST_FARMS];
    bool cut_off[MOST_FARMS]; /* marked by settle_cut_off */

    bool passable[MOST_SITES];
    size_t site_regions[MOST_SITES];
    uint8_t allowed[MOST_SITES];
    double capacities[MOST_SITES];
    double opening_costs[MOST_SITES];

    wf_node existing[MOST_EXISTING];
    double existing_capacities[MOST_EXISTING];
    wf_site_options options;
    wf_error error; /* from the latest call */
} study;

/* Farms on a grid of noise, hills and scattered walls. It has no `costs` to check against. */
study *rough_study(int width, int height, size_t farm_count, const wf_grid_options *rules);

/* Random farms on a map, with a random direction, and default options otherwise. */
study *map_study(const model *map, size_t farm_count);

/* The same with farms anywhere, so that many are on walls or apart from the rest. */
study *scattered_study(const model *map, size_t farm_count);

/* A farm on every passable node, with at most so many allowed sites and existing barns. */
study *dense_study(const model *map, size_t sites, size_t existing);

/* Random costs: between points of the plane, or with no pattern and some pairs not joined. */
study *matrix_study(size_t farm_count, size_t site_count, bool planar);

/* Any kind of map or matrix, with so many farms or a few less. */
study *small_study(size_t farm_count);

void free_study(study *given);

/* Sets the objective and the barns, and draws a cover radius and a share. */
void aim(study *given, wf_objective objective, size_t barns);

/* The same, and draws allowed land and existing barns. */
void constrain(study *given, wf_objective objective, size_t barns);

/* Leaves at most so many candidates. */
void limit_land(study *given, size_t sites);

/* Each draws one of the ways to ask for it. Capacities are about what so many barns need. */
void add_opening_costs(study *given);
void add_capacities(study *given, size_t barns);

/* Marks the farms that are cut off and asks for this, unless regions tie for the most weight. Comes
 * after the existing barns are drawn. */
void settle_cut_off(study *given, wf_cut_off cut_off);

/* A study as the library takes it. The loads of a map's farms go in the options. */
wf_farms farms_of(const study *given, wf_site_options *options);
wf_cost_matrix matrix_of(const study *given);

wf_status solve(study *given, wf_siting **siting);

/* What the header's words come to for a farm or a site. */
double cost_to(const study *given, size_t farm, wf_node site);
double cost_to_nearest(const study *given, size_t farm, const wf_node *sites, size_t count);
double load_of(const study *given, size_t farm);
double capacity_on(const study *given, wf_node site);
double existing_capacity(const study *given, size_t barn);
double opening_cost_on(const study *given, wf_node site);
bool has_capacities(const study *given);
bool is_candidate(const study *given, size_t site);
bool is_skipped(const study *given, size_t farm);
bool matters(const study *given, size_t farm); /* to the total, unless it is skipped */
bool must_be_served(const study *given, size_t farm);
bool is_in_reach(const study *given, double cost);
bool fits(double load, double capacity);
size_t candidate_count(const study *given);

/* How far this weight is from the share that WF_FEWEST must cover; 0 if it meets it. */
double weight_lacking(const study *given, double covered);

/* The total with these new barns and the existing ones, each farm going to its nearest. */
double total_with(const study *given, const wf_node *sites, size_t count);

/* The best total, from every way to share out few farms or every choice among few sites.
 * Capacities need few farms. */
enum { FEW_FARMS = 10 };
double best_total(const study *given);

/* Checks all that a siting says against the costs, and its total and bound against the best. */
void check_siting(const study *given, wf_status status, const wf_siting *siting, double best);

/* Solves, and checks against the best total. */
void check_study(study *given);

/* Checks that two sitings are the same to the last bit. */
void check_same(const wf_siting *one, const wf_siting *other);

#endif
