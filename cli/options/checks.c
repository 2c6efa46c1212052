/* What can be found wrong with a command line before any file is read. */
#include "options/reading.h"
#include "output/console.h"

#include <string.h>

static void refuse_together(const settings *given, const char *one, const char *other) {
    if (was_given(given, one) && was_given(given, other)) {
        misuse(given, "--%s and --%s exclude each other", one, other);
    }
}

static void refuse_without(const settings *given, const char *one, const char *needed) {
    if (was_given(given, one) && !was_given(given, needed)) {
        misuse(given, "--%s needs --%s", one, needed);
    }
}

static void check_points(const settings *given, const char *name, words points, unsigned several) {
    if (points.count == 0 && find_row(given->command, name) < option_count) {
        misuse(given, "--%s is missing", name);
    }
    if (points.count > 1 && !(given->command->bit & several)) {
        misuse(given, "%s takes only one --%s", given->command->name, name);
    }
}

static void check_levels(const settings *given) {
    amounts levels = given->levels;
    if (wf_levels_check(levels.items, levels.count, &last_error) != WF_OK) {
        misuse(given, "%s", last_error.text);
    }
    if (levels.items[levels.count - 1] > given->route.max_cost) {
        misuse(given, "--levels go past --max-cost, where nothing is reached");
    }
}

static void check_field(const settings *given) {
    if (given->from.count == 0 && !given->sources) {
        misuse(given, "--from or --sources is missing");
    }
    /* A corridor's cell has a step toward each of two ends. */
    refuse_together(given, "directions", "to");
    refuse_together(given, "directions", "targets");
    refuse_together(given, "nearest", "to");
    refuse_together(given, "nearest", "targets");
    refuse_without(given, "isochrones", "levels");
    if (given->levels.count > 0) {
        check_levels(given);
    }
}

static void check_objective(const settings *given) {
    wf_objective objective = given->site.objective;
    if (objective == WF_FEWEST && was_given(given, "barns")) {
        misuse(given, "--objective fewest chooses the number of barns, and so takes no -p");
    }
    if (objective != WF_FEWEST && was_given(given, "share")) {
        misuse(given, "--share needs --objective fewest");
    }
    if (objective != WF_FEWEST && objective != WF_SUM && was_given(given, "opening-cost")) {
        misuse(given, "--opening-cost needs --objective sum or fewest");
    }
}

static void check_range(const settings *given) {
    static const char *const for_one[] = {"routes", "catchments", "surface", "picture"};
    if (given->curve && !given->barns.is_range) {
        misuse(given, "--curve needs a range of barns, such as -p 1-10");
    }
    for (size_t i = 0; given->barns.is_range && i < COUNT(for_one); i++) {
        if (was_given(given, for_one[i])) {
            misuse(given,
                   "--%s is for one siting, not for a range of -p; a range has --curve, "
                   "--sites and --out",
                   for_one[i]);
        }
    }
    if (given->barns.is_range && given->barns.last > WF_MAX_BARNS) {
        misuse(given, "%zu barns are past the limit of %d", given->barns.last, WF_MAX_BARNS);
    }
}

static void check_site(const settings *given) {
    check_objective(given);
    check_range(given);
    refuse_without(given, "edges", "routes");
    if (given->levels.count > 0) {
        check_levels(given);
    }
}

static void check_standard_input(const settings *given) {
    size_t readers = given->command->bit == REPLAN && given->files.count == 1;
    for (size_t i = 0; i < given->files.count; i++) {
        readers += strcmp(given->files.items[i], "-") == 0;
    }
    for (size_t row = 0; row < option_count; row++) {
        if (given->used[row] && option_table[row].kind == INPUT) {
            readers += strcmp(text_of(given, &option_table[row]), "-") == 0;
        }
    }
    if (readers > 1) {
        misuse(given, "only one file can come from standard input");
    }
}

void check_settings(const settings *given) {
    if (given->files.count == 0) {
        misuse(given, "the map is missing");
    }
    if (given->files.count > given->command->most_files) {
        misuse(given, "'%s' is one argument too many",
               given->files.items[given->command->most_files]);
    }
    if (given->command->bit == FIELD) {
        check_field(given);
    } else {
        check_points(given, "from", given->from, 0);
        check_points(given, "to", given->to, PATH);
    }
    if (given->command->bit == SITE) {
        check_site(given);
    } else if (reads_matrix(given)) {
        misuse(given, "--format matrix is for site: %s needs a map", given->command->name);
    }
    if (given->command->bit == BATCH) {
        refuse_without(given, "edges", "out");
    }
    check_standard_input(given);
    refuse_together(given, "directed", "undirected");
    refuse_together(given, "smooth", "turns");
    if ((was_given(given, "penalty") || was_given(given, "decay")) && given->inflation.reach == 0) {
        misuse(given, "--penalty and --decay need a --reach above 0");
    }
    if (!charts_curve(given)) {
        refuse_without(given, "title", "picture");
        refuse_without(given, "picture-size", "picture");
    }
}
