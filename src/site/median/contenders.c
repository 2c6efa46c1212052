/* A branch's multipliers, priced on the whole map, bound every siting in it and point to the slots
 * that the master lacks. They also rule slots out: one whose gain is further below the threshold
 * than the bound is below the cutoff is in no siting of that branch worth finding. */
#include "site/median/contenders.h"

#include <string.h>

#include "site/median/initial.h"
#include "site/median/pricing.h"
#include "site/tuning.h"

/* What a slot can be part of, in some branch. Only those with no merit are excluded while pricing
 * goes on, so that the bound can end above the cutoff. */
enum { NO_MERIT, BEATS_INCUMBENT, BEATS_CUTOFF };

bool wf_contenders_open(wf_contenders *contenders, wf_master *master) {
    const wf_problem *problem = master->problem;
    size_t slots = wf_slot_count(problem->oracle);
    *contenders = (wf_contenders){
        .master = master,
        .states = wf_context_allocate(problem->context, slots, sizeof(uint8_t)),
    };
    if (!contenders->states || problem->barns == 0) {
        return contenders->states != NULL;
    }
    memcpy(contenders->states, problem->oracle->allowed, slots);
    if (!problem->objective->reduce_slots) {
        contenders->count = problem->oracle->allowed_count;
        return true;
    }
    bool ok = problem->objective->reduce_slots(problem, contenders->states);
    for (size_t slot = 0; slot < slots; slot++) {
        contenders->count += contenders->states[slot];
    }
    return ok;
}

void wf_contenders_close(wf_contenders *contenders) {
    wf_free(contenders->states);
    wf_free(contenders->merits);
    wf_free(contenders->patches);
    wf_free(contenders->entrants);
    wf_free(contenders->best);
    wf_free(contenders->gains);
}

/* ---- One branch ---- */

typedef struct appraisal {
    wf_contenders *contenders;
    const wf_frontier *frontier;
    wf_branch *branch;
    double *gains; /* for each slot of the wanted patches */
    size_t top_count;
    size_t best_count;
} appraisal;

static bool list_top_gain(appraisal *job, double gain) {
    wf_contenders *contenders = job->contenders;
    if (!wf_context_reserve(job->frontier->problem->context, contenders->gains,
                            contenders->gain_capacity, job->top_count + 1)) {
        return false;
    }
    contenders->gains[job->top_count++] = gain;
    return true;
}

/* Makes a patch's gains like those of variables, and minus infinity where a slot is not eligible in
 * the branch. Lists those at the threshold or above. */
static bool settle_patch(appraisal *job, size_t patch, double error) {
    const wf_problem *problem = job->frontier->problem;
    const wf_subproblem *node = job->branch->node;
    for (wf_slot slot = (wf_slot)(patch * WF_PATCH); slot < (patch + 1) * WF_PATCH; slot++) {
        wf_slot_groups groups = wf_groups_of_slot(job->frontier, slot);
        double gain = job->gains[slot] + error - wf_term(&problem->opening_costs, slot) +
                      wf_group_gain(groups & node->groups, node->multipliers + problem->farm_count);
        bool eligible =
            job->contenders->states[slot] == WF_ELIGIBLE && !(groups & job->branch->closed);
        job->gains[slot] = eligible ? gain : -INFINITY;
        if (eligible && gain >= node->chosen.threshold && !list_top_gain(job, gain)) {
            return false;
        }
    }
    return true;
}

/* The best slots are neighbours, so a patch gives only so many of those that it has just listed. */
static bool list_best_slots(appraisal *job, size_t patch, size_t first_top, size_t quota) {
    wf_contenders *contenders = job->contenders;
    size_t wanted = wf_min_size(job->top_count - first_top, quota);
    if (wanted == 0) {
        return true;
    }
    if (!wf_context_reserve(job->frontier->problem->context, contenders->best,
                            contenders->best_capacity, job->best_count + wanted)) {
        return false;
    }
    double least =
        wf_nth_greatest(contenders->gains + first_top, job->top_count - first_top, wanted - 1);
    for (wf_slot slot = (wf_slot)(patch * WF_PATCH); wanted > 0; slot++) {
        if (job->gains[slot] >= least && job->gains[slot] > -INFINITY) {
            contenders->best[job->best_count++] = (wf_ranked){job->gains[slot], slot};
            wanted--;
        }
    }
    return true;
}

static bool list_gains(appraisal *job, double error, size_t most_entering) {
    const wf_subproblem *node = job->branch->node;
    size_t patches = job->frontier->problem->oracle->patch_count;
    size_t quota = 1 + WF_PATCH_QUOTA * most_entering / patches;
    bool ok = true;
    for (size_t j = 0; ok && j < node->variable_count; j++) {
        ok = node->variables[j].gain < node->chosen.threshold ||
             list_top_gain(job, node->variables[j].gain);
    }
    for (size_t patch = 0; ok && patch < patches; patch++) {
        size_t first_top = job->top_count;
        ok = !job->contenders->patches[patch] ||
             (settle_patch(job, patch, error) && list_best_slots(job, patch, first_top, quota));
    }
    return ok;
}

/* Whether every siting's loss is a whole number, also with the slots that the master lacks. */
static bool is_integral(const wf_problem *problem) {
    if (problem->objective->shape != WF_LOSS_STEP || problem->opening_costs.fractional) {
        return false;
    }
    for (size_t i = 0; !problem->objective->has_quota && i < problem->farm_count; i++) {
        if (problem->farms[i].weight != floor(problem->farms[i].weight)) {
            return false;
        }
    }
    return true;
}

static inline void credit(uint8_t *merit, double gain, double beats_incumbent,
                          double beats_cutoff) {
    uint8_t earned = (uint8_t)((gain > beats_incumbent) + (gain >= beats_cutoff));
    *merit = earned > *merit ? earned : *merit;
}

/* With a slot in it, a siting's loss is at least `base` less that slot's gain. */
static void credit_slots(const appraisal *job, double base, double cutoff) {
    const wf_contenders *contenders = job->contenders;
    const wf_problem *problem = job->frontier->problem;
    const wf_subproblem *node = job->branch->node;
    double beats_incumbent = base - problem->loss;
    double beats_cutoff = wf_max(base - cutoff, nextafter(beats_incumbent, INFINITY));
    for (size_t j = 0; j < node->variable_count; j++) {
        wf_slot slot = contenders->master->columns[node->variables[j].column].slot;
        credit(&contenders->merits[slot], node->variables[j].gain, beats_incumbent, beats_cutoff);
    }
    for (size_t patch = 0; patch < problem->oracle->patch_count; patch++) {
        for (size_t slot = patch * WF_PATCH;
             contenders->patches[patch] && slot < (patch + 1) * WF_PATCH; slot++) {
            credit(&contenders->merits[slot], job->gains[slot], beats_incumbent, beats_cutoff);
        }
    }
}

static bool add_entrants(const appraisal *job, size_t most) {
    wf_contenders *contenders = job->contenders;
    size_t count = wf_min_size(job->best_count, most);
    if (!wf_context_reserve(job->frontier->problem->context, contenders->entrants,
                            contenders->entrant_capacity, contenders->entrant_count + count)) {
        return false;
    }
    wf_sort_ranked(contenders->best, job->best_count);
    for (size_t k = 0; k < count; k++) {
        contenders->entrants[contenders->entrant_count++] = contenders->best[k].index;
    }
    return true;
}

static size_t most_entering(const wf_problem *problem) {
    size_t most = wf_column_budget(problem) / WF_ENTERING_DIVISOR;
    size_t barns = wf_likely_barns(problem);
    if (problem->farm_count >= WF_MANY_FARMS_PER_BARN * barns) {
        most = wf_min_size(most, problem->farm_count / WF_FARMS_PER_ENTERING);
        return wf_min_size(most, WF_ENTERING_PER_BARN * barns);
    }
    return most;
}

static bool appraise(appraisal *job, double error) {
    wf_master *master = job->contenders->master;
    const wf_problem *problem = master->problem = job->frontier->problem;
    wf_branch *branch = job->branch;
    const wf_subproblem *node = branch->node;
    size_t most = most_entering(problem);
    if (!list_gains(job, error, most)) {
        return false;
    }
    wf_choice chosen = wf_choose_greatest(job->contenders->gains, job->top_count,
                                          wf_barns_owed(node), wf_barns_left(node));
    double value = node->dual_value + node->chosen.sum - chosen.sum;
    bool integral = is_integral(problem);
    branch->priced_value = value;
    branch->bound = fmax(branch->bound, integral ? wf_master_round_up(master, value) : value);
    if (branch->bound >= wf_cutoff(problem)) {
        return true;
    }
    credit_slots(job, value + chosen.threshold,
                 integral ? wf_master_cutoff(master) : wf_cutoff(problem));
    return add_entrants(job, most);
}

/* ---- All branches ---- */

/* Returns how many patches have an eligible slot. */
static size_t reset(wf_contenders *contenders) {
    const wf_oracle *oracle = contenders->master->problem->oracle;
    memset(contenders->merits, NO_MERIT, wf_slot_count(oracle));
    contenders->entrant_count = 0;
    size_t count = 0;
    for (size_t patch = 0; patch < oracle->patch_count; patch++) {
        contenders->patches[patch] =
            memchr(contenders->states + patch * WF_PATCH, WF_ELIGIBLE, WF_PATCH) != NULL;
        count += contenders->patches[patch];
    }
    return count;
}

static void exclude_meritless(wf_contenders *contenders) {
    size_t count = 0;
    for (size_t slot = 0; slot < wf_slot_count(contenders->master->problem->oracle); slot++) {
        uint8_t state = contenders->states[slot];
        bool goes = state == WF_ELIGIBLE && contenders->merits[slot] == NO_MERIT;
        contenders->states[slot] = goes ? WF_EXCLUDED : state;
        count += contenders->merits[slot] == BEATS_CUTOFF;
    }
    contenders->count = count;
}

static bool price_together(wf_contenders *contenders, appraisal *jobs, size_t count) {
    const wf_master *master = contenders->master;
    wf_bids bids[WF_BRANCHES_AT_ONCE];
    for (size_t k = 0; k < count; k++) {
        bids[k] = (wf_bids){.multipliers = jobs[k].branch->node->multipliers};
    }
    double error = 0;
    bool ok = master->problem->capacitated
                  ? wf_price_room(master, bids, contenders->patches, &error)
                  : wf_price_slots(master->problem, bids, count, contenders->patches, &error);
    for (size_t k = 0; k < count; k++) {
        jobs[k].gains = bids[k].gains;
        ok = ok && appraise(&jobs[k], error);
        wf_free(bids[k].gains);
    }
    return ok;
}

bool wf_contenders_price(wf_contenders *contenders, wf_frontier *frontiers, size_t count) {
    const wf_problem *problem = frontiers->problem;
    if (!contenders->merits) {
        contenders->merits =
            wf_context_allocate(problem->context, wf_slot_count(problem->oracle), sizeof(uint8_t));
        contenders->patches =
            wf_context_allocate(problem->context, problem->oracle->patch_count, sizeof(bool));
    }
    if (!contenders->merits || !contenders->patches) {
        return false;
    }
    size_t affordable = WF_PRICED_VALUES / (reset(contenders) * WF_PATCH + 1);
    size_t at_once =
        problem->capacitated ? 1 : wf_min_size(wf_max_size(affordable, 1), WF_BRANCHES_AT_ONCE);
    appraisal jobs[WF_BRANCHES_AT_ONCE];
    size_t waiting = 0;
    for (const wf_frontier *frontier = frontiers; frontier < frontiers + count; frontier++) {
        for (size_t k = 0; k < frontier->count; k++) {
            jobs[waiting++] = (appraisal){contenders, frontier, .branch = &frontier->branches[k]};
            if (waiting == at_once && !price_together(contenders, jobs, waiting)) {
                return false;
            }
            waiting %= at_once;
        }
    }
    if (waiting > 0 && !price_together(contenders, jobs, waiting)) {
        return false;
    }
    exclude_meritless(contenders);
    return true;
}

/* ---- New columns ---- */

bool wf_add_entrants(wf_contenders *contenders) {
    bool ok = true;
    for (size_t k = 0; ok && k < contenders->entrant_count; k++) {
        ok = wf_add_if_eligible(contenders->master, contenders->states, contenders->entrants[k]);
    }
    return ok;
}

bool wf_add_all_contenders(wf_contenders *contenders) {
    bool ok = true;
    for (wf_slot slot = 0; ok && slot < wf_slot_count(contenders->master->problem->oracle);
         slot++) {
        if (contenders->merits[slot] != BEATS_CUTOFF) {
            contenders->states[slot] = WF_EXCLUDED;
        }
        ok = wf_add_if_eligible(contenders->master, contenders->states, slot);
    }
    return ok;
}
