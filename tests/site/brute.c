/* What a request means, and its best total by trying everything. */
#include "brute.h"

#include <string.h>

static const double rounding = 1e-12; /* the leeway of a share and of a capacity */

double cost_to(const study *given, size_t farm, wf_node site) {
    if (given->columns[site] >= given->column_count) {
        fail_msg("no barn can stand on node %u", site);
    }
    return given->costs[farm * given->column_count + given->columns[site]];
}

double cost_to_nearest(const study *given, size_t farm, const wf_node *sites, size_t count) {
    double least = INFINITY;
    for (size_t k = 0; k < count + given->options.existing_count; k++) {
        least =
            fmin(least, cost_to(given, farm, k < count ? sites[k] : given->existing[k - count]));
    }
    return least;
}

static double entry_or(const double *entries, size_t index, double usual) {
    return entries && !isnan(entries[index]) ? entries[index] : usual;
}

double load_of(const study *given, size_t farm) {
    return entry_or(given->options.loads, farm, given->weights[farm]);
}

double capacity_on(const study *given, wf_node site) {
    return entry_or(given->options.capacities, site, given->options.capacity);
}

double existing_capacity(const study *given, size_t barn) {
    return entry_or(given->options.existing_capacities, barn, given->options.capacity);
}

double opening_cost_on(const study *given, wf_node site) {
    double unstated = given->options.objective == WF_FEWEST ? 1 : 0;
    double usual = entry_or(&given->options.opening_cost, 0, unstated);
    return entry_or(given->options.opening_costs, site, usual);
}

bool has_capacities(const study *given) {
    const wf_site_options *options = &given->options;
    return options->capacity < INFINITY || options->capacities || options->existing_capacities;
}

bool is_candidate(const study *given, size_t site) {
    return given->passable[site] && (!given->options.allowed || given->options.allowed[site]);
}

size_t candidate_count(const study *given) {
    size_t count = 0;
    for (size_t site = 0; site < given->site_count; site++) {
        count += is_candidate(given, site);
    }
    return count;
}

bool is_skipped(const study *given, size_t farm) {
    return given->options.cut_off == WF_SKIP_CUT_OFF && given->cut_off[farm];
}

bool matters(const study *given, size_t farm) {
    wf_objective objective = given->options.objective;
    return objective == WF_MAX || given->weights[farm] > 0 ||
           (objective == WF_SUM && load_of(given, farm) > 0);
}

bool must_be_served(const study *given, size_t farm) {
    return matters(given, farm) && !is_skipped(given, farm) &&
           !wf_objective_covers(given->options.objective);
}

bool is_in_reach(const study *given, double cost) {
    bool covers = wf_objective_covers(given->options.objective);
    return cost < INFINITY && (!covers || cost <= given->options.within);
}

bool fits(double load, double capacity) {
    return load <= capacity * (1 + rounding);
}

double weight_lacking(const study *given, double covered) {
    double whole = 0;
    for (size_t i = 0; i < given->farm_count; i++) {
        whole += is_skipped(given, i) ? 0 : given->weights[i];
    }
    double lacking = entry_or(&given->options.share, 0, 1) * whole - covered;
    return lacking > rounding * whole ? lacking : 0;
}

/* A farm's part in a score. Less is better, so the weight covered counts as negative. */
static double score(const study *given, size_t farm, double cost) {
    double weight = is_skipped(given, farm) ? 0 : given->weights[farm];
    if (wf_objective_covers(given->options.objective)) {
        return is_in_reach(given, cost) ? -weight : 0;
    }
    if (!must_be_served(given, farm)) {
        return 0;
    }
    return given->options.objective == WF_MAX || isinf(cost) ? cost : weight * cost;
}

static double join(const study *given, double a, double b) {
    return given->options.objective == WF_MAX ? fmax(a, b) : a + b;
}

static double score_with(const study *given, const wf_node *sites, size_t count) {
    double total = 0;
    for (size_t i = 0; i < given->farm_count; i++) {
        total = join(given, total, score(given, i, cost_to_nearest(given, i, sites, count)));
    }
    if (given->options.objective == WF_FEWEST) {
        total = weight_lacking(given, -total) > 0 ? INFINITY : 0;
    }
    for (size_t k = 0; k < count; k++) {
        total += opening_cost_on(given, sites[k]);
    }
    return total;
}

double total_with(const study *given, const wf_node *sites, size_t count) {
    return fabs(score_with(given, sites, count));
}

/* The number of new barns that must be opened, or WF_ANY_BARNS. */
static size_t barns_to_open(const study *given) {
    size_t barns = given->options.barns;
    size_t room = candidate_count(given);
    return barns == WF_ANY_BARNS || barns < room ? barns : room;
}

enum { MOST_CHOSEN = 16 };

static double best_choice(const study *given, size_t barns, wf_node *sites, size_t count) {
    double best = INFINITY;
    if (count == barns || barns == WF_ANY_BARNS) {
        best = score_with(given, sites, count);
    }
    for (wf_node site = count ? sites[count - 1] + 1 : 0; count < barns && site < given->site_count;
         site++) {
        if (is_candidate(given, site)) {
            assert_true(count < MOST_CHOSEN);
            sites[count] = site;
            best = fmin(best, best_choice(given, barns, sites, count + 1));
        }
    }
    return best;
}

/* A set of farms has a bit for each. */
enum { SUBSETS = 1 << FEW_FARMS };

/* Lowers the score of each subset of the farms to what it is at these sites. */
static void score_subsets(const study *given, const wf_node *sites, size_t count, double *best) {
    double scores[SUBSETS] = {0};
    for (size_t i = 0; i < given->farm_count; i++) {
        double own = score(given, i, cost_to_nearest(given, i, sites, count));
        for (size_t rest = 0; rest < (size_t)1 << i; rest++) {
            size_t set = rest | (size_t)1 << i;
            scores[set] = join(given, scores[rest], own);
            best[set] = scores[set] < best[set] ? scores[set] : best[set];
        }
    }
}

/* Where barns are free and take any load, each part of the farms has its own best site. This is
 * quick for any number of sites. */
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

typedef struct barn {
    wf_node node;
    double capacity;
    double opening_cost;
} barn;

/* What it costs one barn to serve each set of farms: infinity if it cannot. */
static void price_sets(const study *given, barn one, double *prices) {
    double loads[SUBSETS] = {0};
    bool covers = wf_objective_covers(given->options.objective);
    prices[0] = one.opening_cost;
    for (size_t i = 0; i < given->farm_count; i++) {
        double cost = cost_to(given, i, one.node);
        double own = covers ? 0 : score(given, i, cost);
        own = is_in_reach(given, cost) && !is_skipped(given, i) ? own : INFINITY;
        for (size_t rest = 0; rest < (size_t)1 << i; rest++) {
            size_t set = rest | (size_t)1 << i;
            loads[set] = loads[rest] + load_of(given, i);
            prices[set] =
                fits(loads[set], one.capacity) ? join(given, prices[rest], own) : INFINITY;
        }
    }
}

/* Lowers what each set of farms costs in `with` by giving part of it to one more barn. */
static void add_barn(const study *given, barn one, const double *without, double *with) {
    double prices[SUBSETS];
    price_sets(given, one, prices);
    size_t all = ((size_t)1 << given->farm_count) - 1;
    for (size_t part = 0; part <= all; part++) {
        size_t others = all & ~part;
        for (size_t rest = others; prices[part] < INFINITY; rest = (rest - 1) & others) {
            double price = join(given, prices[part], without[rest]);
            with[part | rest] = price < with[part | rest] ? price : with[part | rest];
            if (rest == 0) {
                break;
            }
        }
    }
}

static void add_optional_barn(const study *given, barn one, double *prices) {
    double without[SUBSETS];
    memcpy(without, prices, sizeof without);
    add_barn(given, one, without, prices);
}

/* The score of a siting that serves just this set of farms, at this price. */
static double score_serving(const study *given, size_t set, double price) {
    double weight = 0;
    for (size_t i = 0; i < given->farm_count; i++) {
        bool served = set >> i & 1;
        weight += served ? given->weights[i] : 0;
        price = !served && must_be_served(given, i) ? INFINITY : price;
    }
    if (given->options.objective == WF_FEWEST && weight_lacking(given, weight) > 0) {
        return INFINITY;
    }
    return given->options.objective == WF_COVER ? price - weight : price;
}

/* Takes the barns in turn, and keeps the least price of each set of farms with each number of new
 * barns. This serves every request. */
static double best_packing(const study *given) {
    static double prices[MOST_CHOSEN + 1][SUBSETS];
    size_t barns = barns_to_open(given);
    size_t last = barns == WF_ANY_BARNS ? 0 : barns;
    assert_true(last <= MOST_CHOSEN);
    for (size_t count = 0; count <= last; count++) {
        for (size_t set = 0; set < SUBSETS; set++) {
            prices[count][set] = count + set == 0 ? 0 : INFINITY;
        }
    }
    for (size_t k = 0; k < given->options.existing_count; k++) {
        barn standing = {given->existing[k], existing_capacity(given, k), 0};
        add_optional_barn(given, standing, prices[0]);
    }
    for (wf_node site = 0; site < given->site_count; site++) {
        barn one = {site, capacity_on(given, site), opening_cost_on(given, site)};
        if (is_candidate(given, site) && barns == WF_ANY_BARNS) {
            add_optional_barn(given, one, prices[0]);
        }
        for (size_t count = last; is_candidate(given, site) && count > 0; count--) {
            add_barn(given, one, prices[count - 1], prices[count]);
        }
    }
    double best = INFINITY;
    for (size_t set = 0; set < (size_t)1 << given->farm_count; set++) {
        best = fmin(best, score_serving(given, set, prices[last][set]));
    }
    return best;
}

double best_total(const study *given) {
    const wf_site_options *options = &given->options;
    bool plain = !has_capacities(given) && options->barns != WF_ANY_BARNS &&
                 isnan(options->opening_cost) && !options->opening_costs;
    if (given->farm_count <= FEW_FARMS && (!plain || options->barns > 1)) {
        return fabs(plain ? best_sharing(given) : best_packing(given));
    }
    assert_false(has_capacities(given));
    wf_node sites[MOST_CHOSEN];
    return fabs(best_choice(given, barns_to_open(given), sites, 0));
}
