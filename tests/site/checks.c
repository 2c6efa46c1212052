/* The checks of all that a siting says. */
#include "brute.h"

#include <string.h>

static const double tolerance = 1e-6;

static double capacity_of(const study *given, const wf_siting *siting, size_t barn) {
    return barn < siting->new_count ? capacity_on(given, siting->sites[barn])
                                    : existing_capacity(given, barn - siting->new_count);
}

static void check_sites(const study *given, const wf_siting *siting) {
    size_t room = candidate_count(given);
    size_t barns = given->options.barns;
    if (barns != WF_ANY_BARNS) {
        assert_int_equal(siting->new_count, room < barns ? room : barns);
    }
    assert_int_equal(siting->site_count, siting->new_count + given->options.existing_count);
    for (size_t k = 0; k < siting->site_count; k++) {
        if (k < siting->new_count) {
            assert_true(is_candidate(given, siting->sites[k]));
            assert_true(k == 0 || siting->sites[k - 1] < siting->sites[k]);
            assert_false(siting->forced[k] && wf_objective_covers(siting->objective));
        } else {
            assert_int_equal(siting->sites[k], given->existing[k - siting->new_count]);
            assert_false(siting->forced[k]);
        }
    }
}

static void check_loads(const study *given, const wf_siting *siting) {
    assert_true(has_capacities(given) || !siting->capacities);
    for (size_t k = 0; k < siting->site_count; k++) {
        double load = 0;
        for (size_t i = 0; i < given->farm_count; i++) {
            const wf_assignment *farm = &siting->farms[i];
            load += farm->service == WF_SERVED && farm->site == k ? load_of(given, i) : 0;
        }
        double capacity = capacity_of(given, siting, k);
        assert_close(siting->loads[k], load);
        assert_true(fits(load, capacity));
        assert_true((siting->capacities ? siting->capacities[k] : INFINITY) == capacity);
    }
}

static void check_no_room(const study *given, const wf_siting *siting, size_t farm) {
    assert_true(has_capacities(given));
    for (size_t k = 0; k < siting->site_count; k++) {
        bool has_room = siting->loads[k] + load_of(given, farm) <= capacity_of(given, siting, k);
        assert_false(has_room && is_in_reach(given, cost_to(given, farm, siting->sites[k])));
    }
}

/* How a farm fares if the barns have room for it. */
static wf_service service_at(const study *given, size_t farm, double nearest) {
    if (is_skipped(given, farm)) {
        return WF_SKIPPED;
    }
    if (given->map && !given->passable[given->nodes[farm]]) {
        return WF_ON_WALL;
    }
    if (nearest == INFINITY) {
        return WF_CUT_OFF;
    }
    return is_in_reach(given, nearest) ? WF_SERVED : WF_UNCOVERED;
}

static void check_farm(const study *given, const wf_siting *siting, size_t i) {
    const wf_assignment *farm = &siting->farms[i];
    double nearest = cost_to_nearest(given, i, siting->sites, siting->new_count);
    wf_service expected = service_at(given, i, nearest);
    assert_int_equal(farm->node, given->nodes[i]);
    assert_close(farm->before, cost_to_nearest(given, i, NULL, 0));
    if (farm->service == WF_NO_ROOM && expected == WF_SERVED) {
        check_no_room(given, siting, i);
    } else {
        assert_int_equal(farm->service, expected);
    }
    if (farm->service != WF_SERVED && farm->service != WF_UNCOVERED) {
        assert_true(farm->site == WF_NO_SITE && farm->cost == INFINITY);
        return;
    }
    assert_true(farm->site < siting->site_count);
    double cost = cost_to(given, i, siting->sites[farm->site]);
    assert_close(farm->cost, cost);
    assert_int_equal(is_in_reach(given, cost), farm->service == WF_SERVED);
    if (farm->service == WF_UNCOVERED || !has_capacities(given)) {
        assert_close(cost, nearest);
    }
}

static void check_farms(const study *given, const wf_siting *siting) {
    assert_int_equal(siting->farm_count, given->farm_count);
    size_t skipped = 0;
    double skipped_weight = 0;
    for (size_t i = 0; i < given->farm_count; i++) {
        check_farm(given, siting, i);
        if (is_skipped(given, i)) {
            skipped += matters(given, i);
            skipped_weight += given->weights[i];
        }
    }
    assert_int_equal(siting->skipped_farms, skipped);
    assert_close(siting->skipped_weight, skipped_weight);
}

static double opening_total_of(const study *given, const wf_siting *siting) {
    double total = 0;
    for (size_t k = 0; k < siting->new_count; k++) {
        total += opening_cost_on(given, siting->sites[k]);
    }
    return total;
}

/* The total of the barns that the farms were given, which need not be their nearest. */
static double total_of(const study *given, const wf_siting *siting) {
    double sum = 0;
    double worst = 0;
    double covered = 0;
    for (size_t i = 0; i < given->farm_count; i++) {
        const wf_assignment *farm = &siting->farms[i];
        if (farm->service == WF_SERVED) {
            double cost = cost_to(given, i, siting->sites[farm->site]);
            sum += given->weights[i] * cost;
            worst = fmax(worst, cost);
            covered += given->weights[i];
        } else if (must_be_served(given, i)) {
            return INFINITY;
        }
    }
    switch (given->options.objective) {
    case WF_SUM:
        return sum + opening_total_of(given, siting);
    case WF_MAX:
        return worst;
    case WF_COVER:
        return covered;
    default:
        return weight_lacking(given, covered) > 0 ? INFINITY : opening_total_of(given, siting);
    }
}

static double weight_out_of_reach(const study *given) {
    static wf_node sites[MOST_SITES];
    size_t count = 0;
    for (wf_node site = 0; site < given->site_count; site++) {
        sites[count] = site;
        count += is_candidate(given, site);
    }
    double covered = 0;
    for (size_t i = 0; i < given->farm_count; i++) {
        bool near = is_in_reach(given, cost_to_nearest(given, i, sites, count));
        covered += near && !is_skipped(given, i) ? given->weights[i] : 0;
    }
    return weight_lacking(given, covered);
}

static int greater_first(const void *one, const void *other) {
    return (*(const double *)one < *(const double *)other) -
           (*(const double *)one > *(const double *)other);
}

/* How far the load that must be served exceeds the existing barns and the largest new ones. */
static double capacity_lacking(const study *given) {
    static double capacities[MOST_SITES];
    size_t count = 0;
    for (wf_node site = 0; site < given->site_count; site++) {
        capacities[count] = capacity_on(given, site);
        count += is_candidate(given, site);
    }
    qsort(capacities, count, sizeof *capacities, greater_first);
    double room = 0;
    for (size_t k = 0; k < count && k < given->options.barns; k++) {
        room += capacities[k];
    }
    for (size_t k = 0; k < given->options.existing_count; k++) {
        room += existing_capacity(given, k);
    }
    double load = 0;
    for (size_t i = 0; i < given->farm_count; i++) {
        load += must_be_served(given, i) ? load_of(given, i) : 0;
    }
    return load > room * (1 + tolerance) ? load - room : 0;
}

static double load_left_out(const study *given, const wf_siting *siting) {
    double load = 0;
    for (size_t i = 0; i < given->farm_count; i++) {
        load += siting->farms[i].service == WF_SERVED ? 0 : load_of(given, i);
    }
    return load;
}

static bool every_farm_reaches_every_barn(const study *given) {
    for (wf_node site = 0; site < given->site_count; site++) {
        for (size_t i = 0; is_candidate(given, site) && i < given->farm_count; i++) {
            if (cost_to(given, i, site) == INFINITY) {
                return false;
            }
        }
    }
    return candidate_count(given) > 0 && given->options.barns > 0;
}

/* A request may fail for several reasons, so the shortfall is checked where it is the only one. */
static void check_infeasible(const study *given, const wf_siting *siting) {
    assert_true(siting->total == INFINITY && isnan(siting->gap) && !siting->optimal);
    assert_true(strlen(siting->reason.text) > 0);
    assert_true(siting->shortfall >= 0 && siting->shortfall < INFINITY);
    if (!has_capacities(given)) {
        bool fewest = given->options.objective == WF_FEWEST;
        assert_close(siting->shortfall, fewest ? weight_out_of_reach(given) : 0);
    } else if (capacity_lacking(given) > 0 && every_farm_reaches_every_barn(given)) {
        /* With any number of barns, those that no farm could use need not be counted. */
        double lacking = capacity_lacking(given);
        bool any = given->options.barns == WF_ANY_BARNS;
        assert_close(any ? fmin(siting->shortfall, lacking) : siting->shortfall, lacking);
        assert_true(siting->shortfall <= load_left_out(given, siting) * (1 + tolerance));
    }
}

static void check_bound(const study *given, const wf_siting *siting, double best) {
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
    bool maximizes = given->options.objective == WF_COVER;
    assert_true(maximizes ? siting->bound >= siting->total : siting->bound <= siting->total);
    if (!siting->stopped && !isnan(given->options.gap)) {
        assert_true(siting->gap <= fmax(given->options.gap, WF_OPTIMAL_GAP));
    }
}

void check_siting(const study *given, wf_status status, const wf_siting *siting, double best) {
    if (wf_failed(status)) {
        fail_msg("%s", given->error.text);
    }
    assert_int_equal(status, best < INFINITY ? WF_OK : WF_INFEASIBLE);
    assert_int_equal(siting->objective, given->options.objective);
    check_sites(given, siting);
    check_loads(given, siting);
    check_farms(given, siting);
    assert_close(siting->total, total_of(given, siting));
    if (status == WF_INFEASIBLE) {
        check_infeasible(given, siting);
        return;
    }
    assert_close(siting->opening_total, opening_total_of(given, siting));
    assert_true(siting->reason.text[0] == '\0' && siting->shortfall == 0);
    check_bound(given, siting, best);
}

void check_study(study *given) {
    wf_siting *siting = NULL;
    wf_status status = solve(given, &siting);
    check_siting(given, status, siting, best_total(given));
    wf_siting_free(siting);
}

void check_same(const wf_siting *one, const wf_siting *other) {
    assert_true(one->total == other->total && one->bound == other->bound);
    assert_true(one->opening_total == other->opening_total && one->shortfall == other->shortfall);
    assert_int_equal(one->site_count, other->site_count);
    for (size_t k = 0; k < one->site_count; k++) {
        assert_true(one->sites[k] == other->sites[k] && one->loads[k] == other->loads[k]);
    }
    for (size_t i = 0; i < one->farm_count; i++) {
        assert_int_equal(one->farms[i].site, other->farms[i].site);
        assert_true(one->farms[i].cost == other->farms[i].cost);
    }
}
