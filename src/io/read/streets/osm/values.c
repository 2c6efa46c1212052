/* Speed limits and durations, as the OpenStreetMap wiki has them under Key:maxspeed and
 * Key:duration. */
#include "io/read/streets/osm/values.h"

#include <math.h>
#include <string.h>

#define MPH 1.609344
#define KNOT 1.852

/* In km/h. Where there is no limit, Germany's advisory speed stands in. A number outside the range
 * is a slip of the keyboard. */
#define WALKING_PACE 6.0
#define WITHOUT_LIMIT 130.0
#define LEAST_LIMIT 1.0
#define MOST_LIMIT 300.0

/* The limits that a country's law implies, as in "RU:urban". The first row that fits counts, and
 * one without countries fits all. */
static const struct {
    const char *zones;
    const char *countries;
    double limit;
} implied_limits[] = {
    {"urban", "ru by", 60},
    {"urban", "be-bru", 30},
    {"urban nsl_restricted", "gb uk", 30 * MPH},
    {"urban", NULL, 50},
    {"rural", "de at", 100},
    {"rural", "ch dk fi fr nl no", 80},
    {"rural", "se be-vlg", 70},
    {"rural", "be-wal bg by cz ee es gr hu it lt lv pl pt ro ru si sk tr ua", 90},
    {"rural nsl_single", "gb uk", 60 * MPH},
    {"motorway nsl_dual", "gb uk", 70 * MPH},
    {"motorway", "ru by se", 110},
    {"motorway", "be ch es fi pt", 120},
    {"motorway", "at cz de dk fr gr hu it nl ro si sk ua", 130},
    {"motorway", "bg pl", 140},
    {"trunk", "at ch ro", 100},
    {"living_street", "de at", WALKING_PACE},
    {"living_street", NULL, 20},
    {"bicycle_road", NULL, 30},
};

bool wf_osm_next_item(const char **list, wf_short_text *item) {
    const char *start = *list + strspn(*list, "; ");
    size_t length = strcspn(start, ";");
    *list = start + length;
    while (length && start[length - 1] == ' ') {
        length--;
    }
    length = length < sizeof item->text ? length : sizeof item->text - 1;
    memcpy(item->text, start, length);
    item->text[length] = '\0';
    return length > 0;
}

static double stated_limit(const char *text) {
    double number = 0;
    const char *unit = wf_is_digit(*text) ? wf_scan_number(text, '.', &number) : NULL;
    if (!unit || number < LEAST_LIMIT || number > MOST_LIMIT) {
        return NAN;
    }
    unit = wf_skip_blanks(unit);
    if (!*unit || wf_is_one_of(unit, "km/h kmh kph")) {
        return number;
    }
    if (wf_is_one_of(unit, "mph")) {
        return number * MPH;
    }
    return wf_is_one_of(unit, "knots") ? number * KNOT : NAN;
}

static double implied_limit(const char *country, const char *zone) {
    for (size_t i = 0; i < sizeof implied_limits / sizeof *implied_limits; i++) {
        const char *countries = implied_limits[i].countries;
        if (wf_is_one_of(zone, implied_limits[i].zones) &&
            (!countries || wf_is_one_of(country, countries))) {
            return implied_limits[i].limit;
        }
    }
    /* "DE:zone30", "DE:zone:30" or "DE:30" */
    zone += wf_starts_with(zone, "zone") ? strlen("zone") : 0;
    double number = stated_limit(zone + (*zone == ':'));
    return wf_is_one_of(country, "gb uk us") && !strpbrk(zone, "mk") ? number * MPH : number;
}

static double single_limit(char *text) {
    if (wf_is_one_of(text, "none")) {
        return WITHOUT_LIMIT;
    }
    if (wf_is_one_of(text, "walk")) {
        return WALKING_PACE;
    }
    char *colon = strchr(text, ':');
    if (!colon) {
        return stated_limit(text);
    }
    *colon = '\0';
    return implied_limit(text, colon + 1);
}

double wf_osm_speed_limit(const char *value) {
    double least = 0;
    int count = 0;
    for (wf_short_text item; wf_osm_next_item(&value, &item);) {
        if (++count > WF_OSM_MOST_ITEMS) {
            return NAN;
        }
        if (wf_is_one_of(item.text, "signals variable")) {
            continue;
        }
        double limit = single_limit(item.text);
        if (isnan(limit)) {
            return NAN;
        }
        least = least > 0 ? fmin(least, limit) : limit;
    }
    return least;
}

/* "mm", "hh:mm" or "hh:mm:ss" */
static double clock_duration(const char *text) {
    double total = 0;
    for (int part = 1; part <= 3 && wf_is_digit(*text); part++) {
        double number = 0;
        text = wf_scan_number(text, '.', &number);
        total = 60 * total + number;
        if (!*text) {
            return part == 3 ? total : 60 * total;
        }
        if (*text++ != ':') {
            break;
        }
    }
    return NAN;
}

/* What follows the P of ISO 8601, as in "P1DT2H30M". */
static double iso_duration(const char *text) {
    static const char units[] = "DHMS";
    static const double seconds[] = {86400, 3600, 60, 1};
    double total = 0;
    bool in_time = false; /* before the T, an M is a month */
    while (*text) {
        in_time |= *text == 'T';
        text += *text == 'T';
        double number = 0;
        text = wf_is_digit(*text) ? wf_scan_number(text, '.', &number) : "";
        const char *unit = *text ? strchr(units, *text++) : NULL;
        if (!unit || in_time == (*unit == 'D')) {
            return NAN;
        }
        total += number * seconds[unit - units];
    }
    return total;
}

double wf_osm_duration(const char *value) {
    const double longest = 30 * 86400; /* no crossing takes a month */
    double seconds = *value == 'P' ? iso_duration(value + 1) : clock_duration(value);
    return seconds >= 1 && seconds <= longest ? seconds : NAN;
}
