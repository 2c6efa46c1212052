/* Columns of a wide table that are no sites. Any column of numbers could pass for one, and ids or
 * coordinates, being small or large by chance, would then get a barn. */
#include "io/read/costs/costs.h"

#include <string.h>

/* A long table has few columns, and fewer rows than these could match its pattern by chance. */
enum { MOST_LONG_COLUMNS = 12, FEWEST_LONG_ROWS = 6 };

static const char *title_of(const wf_dataset *sites, size_t column) {
    return wf_texts_get(&sites->ids.texts, column);
}

/* ---- By their titles ---- */

/* Titles of one letter may well be those of sites. */
static bool tells_of_other_numbers(const char *title) {
    static const char ids[] = "id fid oid objectid ogcfid geoid index inputid targetid originid "
                              "originoid destinationid destinationoid rank destinationrank";
    static const char others[] = "from to value mean median stddev min max pop people households "
                                 "inhabitants residents easting northing";
    wf_column_name name = wf_plain_name(title);
    return name.whole.text[0] && name.whole.text[1] &&
           (wf_name_rank(ids, &name) >= 0 || wf_name_rank(others, &name) >= 0 ||
            wf_is_one_of(name.whole.text + name.last_word, "id fid oid") ||
            wf_role_rank(WF_ROLE_COST, &name) >= 0);
}

/* The column x, if it stands with a y among longer titles; else the count. */
static size_t find_coordinates(const wf_dataset *sites, size_t count) {
    size_t x = count;
    bool has_y = false;
    bool has_word = false;
    for (size_t column = 0; column < count; column++) {
        const char *title = title_of(sites, column);
        x = wf_is_one_of(title, "x") ? column : x;
        has_y |= wf_is_one_of(title, "y");
        has_word |= strlen(title) > 1;
    }
    return has_y && has_word ? x : count;
}

/* ---- By their numbers ---- */

static double number_at(const wf_cost_matrix *matrix, size_t row, size_t column) {
    return matrix->costs[row * matrix->site_count + column];
}

/* Whether one column has runs of equal length, in each of which another goes through the same
 * numbers, as the two ends of a table of all pairs do. */
static bool lists_pairs(const wf_cost_matrix *matrix, size_t slow, size_t quick) {
    size_t run = 1;
    while (run < matrix->farm_count && number_at(matrix, run, slow) == number_at(matrix, 0, slow)) {
        run++;
    }
    bool fits = run > 1 && run < matrix->farm_count && matrix->farm_count % run == 0;
    for (size_t row = 1; fits && row < matrix->farm_count; row++) {
        bool stays = number_at(matrix, row, slow) == number_at(matrix, row - 1, slow);
        fits = stays == (row % run != 0) &&
               number_at(matrix, row, quick) == number_at(matrix, row % run, quick) &&
               number_at(matrix, row, quick) != number_at(matrix, row - 1, quick);
    }
    return fits;
}

static wf_status check_is_wide(const wf_dataset *sites, const wf_cost_matrix *matrix,
                               wf_error *error) {
    size_t count = matrix->site_count;
    if (count < 3 || count > MOST_LONG_COLUMNS || matrix->farm_count < FEWEST_LONG_ROWS) {
        return WF_OK;
    }
    for (size_t pair = 0; pair < count * count; pair++) {
        if (lists_pairs(matrix, pair / count, pair % count)) {
            return wf_fail(error, WF_INVALID,
                           "the columns %s and %s seem to list the ids of pairs, and not costs",
                           wf_quoted(title_of(sites, pair / count)).text,
                           wf_quoted(title_of(sites, pair % count)).text);
        }
    }
    return WF_OK;
}

wf_status wf_check_site_columns(const wf_dataset *sites, const wf_cost_matrix *matrix,
                                wf_error *error) {
    size_t count = sites->ids.texts.count;
    if (count != matrix->site_count) {
        return wf_fail(error, WF_INVALID, "there must be a title for each column of the matrix");
    }
    size_t coordinates = find_coordinates(sites, count);
    for (size_t column = 0; column < count; column++) {
        if (column == coordinates || tells_of_other_numbers(title_of(sites, column))) {
            return wf_fail(error, WF_INVALID,
                           "the column %s seems to be no site; remove it or, if it is one, give it "
                           "another name",
                           wf_quoted(title_of(sites, column)).text);
        }
    }
    return check_is_wide(sites, matrix, error);
}
