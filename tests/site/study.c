/* Random studies, and how they are put to the library. */
#include "brute.h"

#include <string.h>

static study *new_study(size_t farm_count, size_t site_count) {
    study *given = calloc(1, sizeof *given);
    assert_true(given && farm_count <= MOST_FARMS && site_count <= MOST_SITES);
    given->farm_count = farm_count;
    given->site_count = given->column_count = site_count;
    given->costs = calloc(farm_count * site_count + 1, sizeof *given->costs);
    for (size_t j = 0; j < site_count; j++) {
        given->columns[j] = j;
    }
    given->options = wf_site_defaults();
    given->options.threads = 1;
    given->options.existing = given->existing;
    int kind = below(4);
    for (size_t i = 0; i < farm_count; i++) {
        const double weights[] = {1, below(6), 0.1 + unit(), exp(12 * unit() - 6)};
        given->weights[i] = weights[kind];
    }
    return given;
}

study *rough_study(int width, int height, size_t farm_count, const wf_grid_options *rules) {
    study *given = new_study(farm_count, 1);
    given->site_count = (size_t)width * height;
    double *costs = malloc(given->site_count * sizeof *costs);
    assert_non_null(costs);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            bool wall = x % 3 == 1 && y % 3 == 1 && below(2);
            double hill = abs((x + y * y / 90) % 60 - 30);
            costs[y * width + x] = wall ? INFINITY : hill + 1 + below(9);
        }
    }
    for (size_t i = 0; i < farm_count; i++) {
        given->nodes[i] = (wf_node)(below(height / 3) * 3 * width + below(width));
    }
    wf_array array = {costs, WF_FLOAT64, width, height, 0};
    assert_int_equal(wf_grid_from_costs(&array, rules, &given->map, NULL), WF_OK);
    free(costs);
    return given;
}

static size_t root_of(size_t *parents, size_t item) {
    while (parents[item] != item) {
        item = parents[item] = parents[parents[item]];
    }
    return item;
}

static void unite(size_t *parents, size_t one, size_t other) {
    size_t root = root_of(parents, one);
    parents[root] = root_of(parents, other);
}

/* A step joins its two ends in a region, whichever way it runs. */
static void find_map_regions(study *given, const model *map) {
    enum { SPAN = 5 }; /* of the square that holds a cell's steps */
    size_t *parents = given->site_regions;
    for (wf_node node = 0; node < map->count; node++) {
        parents[node] = node;
    }
    bool grid = map->kind == WF_GRID;
    for (wf_node node = 0; node < map->count; node++) {
        for (int k = 0; k < (grid ? SPAN * SPAN : (int)map->count); k++) {
            wf_node next = grid ? node_from(map, node, k % SPAN - 2, k / SPAN - 2) : (wf_node)k;
            if (next != WF_NO_NODE && step_cost(map, node, next) < INFINITY) {
                unite(parents, node, next);
            }
        }
    }
    for (wf_node node = 0; node < map->count; node++) {
        parents[node] = root_of(parents, node);
    }
    for (size_t i = 0; i < given->farm_count; i++) {
        given->farm_regions[i] = parents[given->nodes[i]];
    }
}

static void find_matrix_regions(study *given) {
    static size_t parents[MOST_SITES + MOST_FARMS];
    size_t sites = given->site_count;
    for (size_t item = 0; item < sites + given->farm_count; item++) {
        parents[item] = item;
    }
    for (size_t pair = 0; pair < given->farm_count * sites; pair++) {
        if (given->costs[pair] < INFINITY) {
            unite(parents, sites + pair / sites, pair % sites);
        }
    }
    for (size_t j = 0; j < sites; j++) {
        given->site_regions[j] = root_of(parents, j);
    }
    for (size_t i = 0; i < given->farm_count; i++) {
        given->farm_regions[i] = root_of(parents, sites + i);
    }
}

static void take_map(study *given, const model *map) {
    given->map = build(map);
    given->options.direction = below(2) ? WF_TO : WF_FROM;
    for (wf_node node = 0; node < map->count; node++) {
        given->passable[node] = is_open(map, node);
    }
}

/* Each farm has so many tries to land in the region of the first. */
static void place_farms(study *given, const model *map, int tries) {
    for (size_t i = 0; i < given->farm_count; i++) {
        for (int left = tries; left > 0; left--) {
            wf_node node = given->nodes[i] = random_node(map);
            left = given->passable[node] && (i == 0 || given->costs[node] < INFINITY) ? 0 : left;
        }
        dijkstra(map, &given->nodes[i], 1, given->options.direction == WF_FROM,
                 given->costs + i * map->count);
    }
    find_map_regions(given, map);
}

study *map_study(const model *map, size_t farm_count) {
    study *given = new_study(farm_count, map->count);
    take_map(given, map);
    /* Mostly in one region, or few studies would be feasible. */
    place_farms(given, map, below(6) ? 20 : 1);
    return given;
}

study *scattered_study(const model *map, size_t farm_count) {
    study *given = new_study(farm_count, map->count);
    take_map(given, map);
    place_farms(given, map, 1);
    return given;
}

static void fill_column(study *given, const model *map, wf_node site, size_t column) {
    static double field[MODEL_NODES];
    dijkstra(map, &site, 1, given->options.direction == WF_TO, field);
    given->columns[site] = column;
    for (size_t i = 0; i < given->farm_count; i++) {
        given->costs[i * given->column_count + column] = field[given->nodes[i]];
    }
}

study *dense_study(const model *map, size_t sites, size_t existing) {
    study *given = new_study(map->count, sites + existing);
    take_map(given, map);
    given->every_node = true;
    given->site_count = map->count;
    given->farm_count = 0;
    for (wf_node node = 0; node < map->count; node++) {
        given->columns[node] = SIZE_MAX;
        given->nodes[given->farm_count] = node;
        given->farm_count += given->passable[node];
    }
    assert_true(given->farm_count > 0);
    given->options.allowed = given->allowed;
    for (size_t column = 0; column < sites + existing; column++) {
        wf_node site = given->nodes[below((int)given->farm_count)];
        fill_column(given, map, site, column);
        if (column < sites) {
            given->allowed[site] = 1;
        } else {
            given->existing[given->options.existing_count++] = site;
        }
    }
    find_map_regions(given, map);
    return given;
}

study *matrix_study(size_t farm_count, size_t site_count, bool planar) {
    study *given = new_study(farm_count, site_count);
    static wf_position farms[MOST_FARMS];
    for (size_t i = 0; i < farm_count; i++) {
        given->nodes[i] = (wf_node)i;
        farms[i] = (wf_position){unit(), unit()};
    }
    double missing = planar || below(2) ? 0 : 0.8 * unit();
    bool whole = below(2);
    for (size_t j = 0; j < site_count; j++) {
        wf_position site = {unit(), unit()};
        given->passable[j] = true;
        for (size_t i = 0; i < farm_count; i++) {
            double cost = 40 * (planar ? hypot(farms[i].x - site.x, farms[i].y - site.y) : unit());
            cost = whole ? floor(cost) : cost;
            given->costs[i * site_count + j] = unit() < missing ? INFINITY : cost;
        }
    }
    find_matrix_regions(given);
    return given;
}

static size_t open_count(const model *map) {
    size_t count = 0;
    for (wf_node node = 0; node < map->count; node++) {
        count += is_open(map, node);
    }
    return count;
}

study *small_study(size_t farm_count) {
    static model map;
    size_t farms = farm_count - (size_t)below(below(3) ? 2 : (int)farm_count);
    int kind = below(8);
    if (kind < 3) {
        return matrix_study(farms, 1 + below(14), kind == 0);
    }
    random_map(&map, kind == 3 ? 4 : 9);
    if (open_count(&map) > 0 && open_count(&map) <= farm_count && below(2)) {
        size_t sites = 1 + below(12);
        return dense_study(&map, sites, below(MOST_EXISTING + 1));
    }
    return kind == 4 ? scattered_study(&map, farms) : map_study(&map, farms);
}

void free_study(study *given) {
    wf_map_free(given->map);
    free(given->costs);
    free(given);
}

static double random_entry(const study *given) {
    return given->costs[below((int)(given->farm_count * given->column_count))];
}

/* Some shares are exactly the weight of some farms, which rounding must not put out of reach. */
static double random_share(const study *given) {
    double part = 0;
    double whole = 0;
    for (size_t i = 0; i < given->farm_count; i++) {
        part += below(4) ? given->weights[i] : 0;
        whole += given->weights[i];
    }
    const double shares[] = {NAN, NAN, 1, 0.01 + 0.99 * unit(), part > 0 ? part / whole : 0.5};
    return shares[below(5)];
}

void aim(study *given, wf_objective objective, size_t barns) {
    wf_site_options *options = &given->options;
    options->objective = objective;
    options->barns = barns;
    options->within = INFINITY;
    for (int draws = objective == WF_FEWEST ? 1 + below(2) : 3; draws > 0; draws--) {
        options->within = fmin(options->within, random_entry(given));
    }
    /* On a map, a radius that lies at a route's cost would be at the mercy of rounding. */
    options->within *= given->map ? 1.000123 : 1;
    options->within = wf_objective_covers(objective) ? options->within : NAN;
    options->share = objective == WF_FEWEST ? random_share(given) : NAN;
}

void constrain(study *given, wf_objective objective, size_t barns) {
    wf_site_options *options = &given->options;
    aim(given, objective, barns);
    if (given->every_node) { /* which came with its land and barns */
        return;
    }
    if (below(3) == 0) {
        double share = unit();
        for (size_t j = 0; j < given->site_count; j++) {
            given->allowed[j] = unit() < share;
        }
        options->allowed = given->allowed;
    }
    for (int wanted = below(3) ? 0 : 1 + below(MOST_EXISTING); wanted > 0; wanted--) {
        wf_node node = (wf_node)below((int)given->site_count);
        given->existing[options->existing_count] = node;
        options->existing_count += given->passable[node];
    }
}

void limit_land(study *given, size_t sites) {
    if (!given->options.allowed) {
        memset(given->allowed, 1, given->site_count);
        given->options.allowed = given->allowed;
    }
    while (candidate_count(given) > sites) {
        given->allowed[below((int)given->site_count)] = 0;
    }
}

/* About what a barn saves, so that the best number of barns is seldom one or all. */
static double usual_opening_cost(const study *given) {
    double cost = random_entry(given) * given->weights[below((int)given->farm_count)];
    cost *= (double)given->farm_count * unit() * unit() / 2;
    bool usable = given->options.objective == WF_SUM && cost > 0 && cost < 1e50;
    return usable ? cost : 1 + below(5);
}

void add_opening_costs(study *given) {
    enum { ZERO, UNIFORM, EACH, WHOLE, SOME, SOME_BESIDE_UNIFORM, KINDS };
    double usual = usual_opening_cost(given);
    int kind = below(KINDS);
    if (kind == ZERO || kind == UNIFORM || kind == SOME_BESIDE_UNIFORM) {
        given->options.opening_cost = kind == ZERO ? 0 : usual;
    }
    for (size_t j = 0; kind >= EACH && j < given->site_count; j++) {
        double cost = below(12) ? usual * (0.2 + 2 * unit()) : 0;
        cost = kind == WHOLE ? ceil(cost) : cost;
        given->opening_costs[j] = kind >= SOME && below(3) == 0 ? NAN : cost;
        given->options.opening_costs = given->opening_costs;
    }
}

static void add_loads(study *given) {
    int kind = below(4);
    for (size_t i = 0; i < given->farm_count; i++) {
        const double loads[] = {1, below(6), below(12) / 10.0, 0.1 + 9 * unit()};
        given->loads[i] = loads[kind];
    }
    given->options.loads = given->loads;
}

/* Half are exactly the load of some farms, which rounding must not keep from fitting. */
static double random_capacity(const study *given, size_t barns) {
    double part = (0.8 + unit()) / (double)barns;
    double exact = 0;
    double whole = 0;
    for (size_t i = 0; i < given->farm_count; i++) {
        exact += unit() < part ? load_of(given, i) : 0;
        whole += load_of(given, i);
    }
    return below(2) ? exact : part * whole;
}

static double random_own_capacity(const study *given, size_t barns) {
    const double odd[] = {0, INFINITY, NAN};
    return below(4) ? random_capacity(given, barns) : odd[below(3)];
}

void add_capacities(study *given, size_t barns) {
    wf_site_options *options = &given->options;
    if (below(2)) {
        add_loads(given);
    }
    barns += options->existing_count + (barns + options->existing_count == 0);
    for (size_t k = below(2) ? options->existing_count : 0; k-- > 0;) {
        given->existing_capacities[k] = random_own_capacity(given, barns);
        options->existing_capacities = given->existing_capacities;
    }
    for (size_t j = below(2) ? given->site_count : 0; j-- > 0;) {
        given->capacities[j] = random_own_capacity(given, barns);
        options->capacities = given->capacities;
    }
    if (!has_capacities(given) || below(4)) {
        options->capacity = random_capacity(given, barns);
    }
}

/* On a wall or, in a matrix, with no finite cost. */
static bool is_in_no_region(const study *given, size_t farm) {
    if (given->map) {
        return !given->passable[given->nodes[farm]];
    }
    for (wf_node site = 0; site < given->site_count; site++) {
        if (cost_to(given, farm, site) < INFINITY) {
            return false;
        }
    }
    return true;
}

/* The region with the most weight, or SIZE_MAX if that is a matter of chance. */
static size_t heaviest_region(const study *given) {
    static double weights[MOST_SITES + MOST_FARMS];
    size_t count = given->site_count + given->farm_count;
    memset(weights, 0, count * sizeof *weights);
    size_t heaviest = 0;
    for (size_t i = 0; i < given->farm_count; i++) {
        size_t region = given->farm_regions[i];
        weights[region] += is_in_no_region(given, i) ? 0 : given->weights[i];
        heaviest = weights[region] > weights[heaviest] ? region : heaviest;
    }
    for (size_t region = 0; region < count; region++) {
        if (region != heaviest && weights[region] >= weights[heaviest] * (1 - 1e-9)) {
            return SIZE_MAX;
        }
    }
    return heaviest;
}

void settle_cut_off(study *given, wf_cut_off cut_off) {
    size_t heaviest = heaviest_region(given);
    if (heaviest == SIZE_MAX) {
        return;
    }
    given->options.cut_off = cut_off;
    for (size_t i = 0; i < given->farm_count; i++) {
        bool joined = given->farm_regions[i] == heaviest;
        for (size_t k = 0; k < given->options.existing_count; k++) {
            joined |= given->farm_regions[i] == given->site_regions[given->existing[k]];
        }
        given->cut_off[i] = !joined || is_in_no_region(given, i);
    }
}

wf_farms farms_of(const study *given, wf_site_options *options) {
    static double weights[MOST_SITES];
    static double loads[MOST_SITES];
    if (!given->every_node) {
        return (wf_farms){given->farm_count, given->nodes, given->weights};
    }
    memset(weights, 0, given->site_count * sizeof *weights);
    memset(loads, 0, given->site_count * sizeof *loads);
    for (size_t i = 0; i < given->farm_count; i++) {
        weights[given->nodes[i]] = given->weights[i];
        loads[given->nodes[i]] = given->loads[i];
    }
    options->loads = options->loads ? loads : NULL;
    return (wf_farms){0, NULL, weights};
}

wf_cost_matrix matrix_of(const study *given) {
    return (wf_cost_matrix){given->costs, given->farm_count, given->site_count, given->weights};
}

wf_status solve(study *given, wf_siting **siting) {
    wf_site_options options = given->options;
    if (given->map) {
        wf_farms farms = farms_of(given, &options);
        return wf_site(given->map, &farms, &options, siting, &given->error);
    }
    wf_cost_matrix matrix = matrix_of(given);
    return wf_site_matrix(&matrix, &options, siting, &given->error);
}
