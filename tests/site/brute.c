/* Random studies, their exact answers, and the checks of a siting. */
#include "brute.h"

#include <string.h>

static const double tolerance = 1e-6;

static study *new_study(size_t farm_count, size_t site_count) {
    study *given = calloc(1, sizeof *given);
    assert_true(given && farm_count <= MOST_FARMS && site_count <= MOST_SITES);
    given->farm_count = farm_count;
    given->site_count = site_count;
    given->costs = calloc(farm_count * site_count, sizeof *given->costs);
    given->options = wf_site_defaults();
    given->options.threads = 1;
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

study *map_study(const model *map, size_t farm_count) {
    study *given = new_study(farm_count, map->count);
    given->map = build(map);
    given->options.direction = below(2) ? WF_TO : WF_FROM;
    for (wf_node node = 0; node < map->count; node++) {
        given->passable[node] = is_open(map, node);
    }
    /* Mostly in the region of the first farm, or few studies would be feasible. */
    int tries = below(6) ? 20 : 1;
    for (size_t i = 0; i < farm_count; i++) {
        for (int left = tries; left > 0; left--) {
            wf_node node = given->nodes[i] = random_node(map);
            left = given->passable[node] && (i == 0 || given->costs[node] < INFINITY) ? 0 : left;
        }
        dijkstra(map, &given->nodes[i], 1, given->options.direction == WF_FROM,
                 given->costs + i * map->count);
    }
    return given;
}

study *matrix_study(size_t farm_count, size_t site_count, bool planar) {
    study *given = new_study(farm_count, site_count);
    wf_position farms[MOST_FARMS];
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
    return given;
}

void free_study(study *given) {
    wf_map_free(given->map);
    free(given->costs);
    free(given);
}

void constrain(study *given, wf_objective objective, size_t barns) {
    wf_site_options *options = &given->options;
    options->objective = objective;
    options->barns = barns;
    options->within = INFINITY;
    for (int draws = 3; draws > 0; draws--) {
        double cost = given->costs[below((int)(given->farm_count * given->site_count))];
        options->within = fmin(options->within, cost);
    }
    /* On a map, a radius that lies at a route's cost would be at the mercy of rounding. */
    options->within *= given->map ? 1.000123 : 1;
    options->within = objective == WF_COVER ? options->within : NAN;
    if (below(3) == 0) {
        double share = unit();
        for (size_t j = 0; j < given->site_count; j++) {
            given->allowed[j] = unit() < share;
        }
        options->allowed = given->allowed;
    }
    options->existing = given->existing;
    for (int wanted = below(3) ? 0 : 1 + below(2); wanted > 0; wanted--) {
        wf_node node = (wf_node)below((int)given->site_count);
        given->existing[options->existing_count] = node;
        options->existing_count += given->passable[node];
    }
}

wf_status solve(const study *given, wf_siting **siting) {
    if (given->map) {
        wf_farms farms = {given->farm_count, given->nodes, given->weights};
        return wf_site(given->map, &farms, &given->options, siting, NULL);
    }
    wf_cost_matrix matrix = {given->costs, given->farm_count, given->site_count, given->weights};
    return wf_site_matrix(&matrix, &given->options, siting, NULL);
}

static bool is_candidate(const study *given, size_t site) {
    return given->passable[site] && (!given->options.allowed || given->options.allowed[site]);
}

static double nearest(const study *given, size_t farm, const wf_node *sites, size_t count) {
    const double *row = given->costs + farm * given->site_count;
    double least = INFINITY;
    for (size_t k = 0; k < count + given->options.existing_count; k++) {
        least = fmin(least, row[k < count ? sites[k] : given->existing[k - count]]);
    }
    return least;
}

/* Less is better, so the weight covered counts as negative. */
static double score(const study *given, size_t farm, double cost) {
    double weight = given->weights[farm];
    switch (given->options.objective) {
    case WF_MAX:
        return cost;
    case WF_COVER:
        return cost < INFINITY && cost <= given->options.within ? -weight : 0;
    default:
        return weight > 0 ? weight * cost : 0;
    }
}

static double join(const study *given, double a, double b) {
    return given->options.objective == WF_MAX ? fmax(a, b) : a + b;
}

static double score_with(const study *given, const wf_node *sites, size_t count) {
    double total = 0;
    for (size_t i = 0; i < given->farm_count; i++) {
        total = join(given, total, score(given, i, nearest(given, i, sites, count)));
    }
    return total;
}

double total_with(const study *given, const wf_node *sites, size_t count) {
    return fabs(score_with(given, sites, count));
}

static double best_choice(const study *given, wf_node *sites, size_t count, wf_node first) {
    double best = score_with(given, sites, count);
    for (wf_node site = first; count < given->options.barns && site < given->site_count; site++) {
        if (is_candidate(given, site)) {
            sites[count] = site;
            best = fmin(best, best_choice(given, sites, count + 1, site + 1));
        }
    }
    return best;
}

enum { FEW_FARMS = 10, SUBSETS = 1 << FEW_FARMS };

/* Lowers the score of each subset of the farms to what it is at these sites. */
static void score_subsets(const study *given, const wf_node *sites, size_t count, double *best) {
    double scores[SUBSETS] = {0};
    for (size_t i = 0; i < given->farm_count; i++) {
        double own = score(given, i, nearest(given, i, sites, count));
        for (size_t rest = 0; rest < (size_t)1 << i; rest++) {
            size_t set = rest | (size_t)1 << i;
            scores[set] = join(given, scores[rest], own);
            best[set] = scores[set] < best[set] ? scores[set] : best[set];
        }
    }
}

static double best_sharing(const study *given) {
    size_t all = ((size_t)1 << given->farm_count) - 1;
    double shared[SUBSETS] = {0};
    for (size_t set = 1; set <= all; set++) {
        shared[set] = INFINITY;
    }
    score_subsets(given, NULL, 0, shared);
    double alone[SUBSETS];
    memcpy(alone, shared, sizeof alone);
    for (wf_node site = 0; site < given->site_count; site++) {
        if (is_candidate(given, site)) {
            score_subsets(given, &site, 1, alone);
        }
    }
    for (size_t barn = 0; barn < given->options.barns; barn++) {
        for (size_t set = all; set > 0; set--) {
            for (size_t part = set; part > 0; part = (part - 1) & set) {
                shared[set] = fmin(shared[set], join(given, alone[part], shared[set & ~part]));
            }
        }
    }
    return shared[all];
}

double best_total(const study *given) {
    wf_node sites[8];
    assert_true(given->options.barns <= 8);
    bool few = given->farm_count <= FEW_FARMS && given->options.barns > 1;
    return fabs(few ? best_sharing(given) : best_choice(given, sites, 0, 0));
}

static void check_sites(const study *given, const wf_siting *siting) {
    size_t room = 0;
    for (size_t site = 0; site < given->site_count; site++) {
        room += is_candidate(given, site);
    }
    assert_int_equal(siting->new_count, room < given->options.barns ? room : given->options.barns);
    assert_int_equal(siting->site_count, siting->new_count + given->options.existing_count);
    for (size_t k = 0; k < siting->site_count; k++) {
        if (k < siting->new_count) {
            assert_true(is_candidate(given, siting->sites[k]));
            assert_true(k == 0 || siting->sites[k - 1] < siting->sites[k]);
        } else {
            assert_int_equal(siting->sites[k], given->existing[k - siting->new_count]);
        }
    }
}

static void check_farms(const study *given, const wf_siting *siting) {
    assert_int_equal(siting->farm_count, given->farm_count);
    for (size_t i = 0; i < given->farm_count; i++) {
        const wf_assignment *farm = &siting->farms[i];
        double cost = nearest(given, i, siting->sites, siting->new_count);
        assert_int_equal(farm->node, given->nodes[i]);
        assert_close(farm->cost, cost);
        if (cost == INFINITY) {
            bool on_wall = given->map && !given->passable[farm->node];
            assert_int_equal(farm->site, WF_NO_SITE);
            assert_int_equal(farm->service, on_wall ? WF_ON_WALL : WF_CUT_OFF);
            continue;
        }
        bool uncovered = given->options.objective == WF_COVER && cost > given->options.within;
        assert_int_equal(farm->service, uncovered ? WF_UNCOVERED : WF_SERVED);
        assert_close(given->costs[i * given->site_count + siting->sites[farm->site]], cost);
    }
}

void check_siting(const study *given, wf_status status, const wf_siting *siting, double best) {
    assert_int_equal(status, best < INFINITY ? WF_OK : WF_INFEASIBLE);
    check_sites(given, siting);
    check_farms(given, siting);
    assert_close(siting->total, total_with(given, siting->sites, siting->new_count));
    if (status == WF_INFEASIBLE) {
        assert_true(isnan(siting->gap) && !siting->optimal);
        return;
    }
    double greater = fmax(siting->total, siting->bound);
    assert_close(siting->gap * greater, fabs(siting->total - siting->bound));
    assert_int_equal(siting->optimal, siting->gap <= WF_OPTIMAL_GAP);
    if (siting->optimal) {
        assert_close(siting->total, best);
    } else if (given->options.objective == WF_COVER) {
        assert_true(siting->total <= best * (1 + 1e-12) && siting->bound >= best * (1 - 1e-12));
    } else {
        assert_true(siting->total >= best * (1 - tolerance) && siting->bound <= best * (1 + 1e-12));
    }
    if (!siting->stopped && !isnan(given->options.gap)) {
        assert_true(siting->gap <= fmax(given->options.gap, WF_OPTIMAL_GAP));
    }
}

void check_study(const study *given) {
    wf_siting *siting = NULL;
    wf_status status = solve(given, &siting);
    check_siting(given, status, siting, best_total(given));
    wf_siting_free(siting);
}

void check_same(const wf_siting *one, const wf_siting *other) {
    assert_true(one->total == other->total && one->bound == other->bound);
    assert_int_equal(one->site_count, other->site_count);
    assert_memory_equal(one->sites, other->sites, one->site_count * sizeof *one->sites);
    for (size_t i = 0; i < one->farm_count; i++) {
        assert_int_equal(one->farms[i].site, other->farms[i].site);
        assert_true(one->farms[i].cost == other->farms[i].cost);
    }
}
