/* The names that each role goes by in other tools' files. */
#include "io/text/roles.h"

#include <string.h>
#include <wayfield/dataset.h>

static const struct {
    const char *option;
    const char *names; /* plain, and the preferred first */
} roles[WF_ROLES] = {
    [WF_ROLE_X] = {"x", "x xcoord xcoordinate pointx easting"},
    [WF_ROLE_Y] = {"y", "y ycoord ycoordinate pointy northing"},
    [WF_ROLE_LON] = {"lon", "lon longitude lng long"},
    [WF_ROLE_LAT] = {"lat", "lat latitude"},
    [WF_ROLE_COLUMN] = {"column", "column col"},
    [WF_ROLE_ROW] = {"row", "row"},
    [WF_ROLE_GEOMETRY] = {"geometry", "geometry wkt geom thegeom"},
    [WF_ROLE_NODE] = {"node", "node nodeid osmid vertex nearestnode nearestnodeid"},
    [WF_ROLE_ID] = {"id", "id farmid farm name farmname label"},
    [WF_ROLE_WEIGHT] = {"weight", "weight weights demand w population pop"},
    [WF_ROLE_LOAD] = {"load", "load loads"},
    [WF_ROLE_CAPACITY] = {"capacity", "capacity capacities"},
    [WF_ROLE_OPENING_COST] = {"opening_cost", "openingcost openingcosts openingco openingcos"},
    [WF_ROLE_START_COST] = {"start_cost", "startcost"},
    [WF_ROLE_START_X] = {"sx", "sx startx fromx sourcex xstart"},
    [WF_ROLE_START_Y] = {"sy", "sy starty fromy sourcey ystart"},
    [WF_ROLE_GOAL_X] = {"gx", "gx goalx tox targetx endx tx xgoal"},
    [WF_ROLE_GOAL_Y] = {"gy", "gy goaly toy targety endy ty ygoal"},
    [WF_ROLE_FROM] = {"from", "from fromnodeid fromnode fromid source sourceid src u start "
                              "startnode startid origin tail node1"},
    [WF_ROLE_TO] = {"to", "to tonodeid tonode toid goal target targetid dst v end endnode endid "
                          "destination dest head node2"},
    [WF_ROLE_COST] = {"cost", "cost forwardcost weight length distance dist traveltime time w "
                              "lengthm lengthkm distancem distancekm km miles minutes seconds"},
    [WF_ROLE_REVERSE_COST] = {"reverse_cost",
                              "reversecost rcost revcost costreverse costrev reverseco "
                              "backwardcost costbackward backcost costback"},
    [WF_ROLE_DIRECTED] = {"directed",
                          "directed isdirected oneway isoneway onewayflag onewayyn unidirectional"},
    [WF_ROLE_TWO_WAY] = {"two_way", "twoway istwoway bidirectional isbidirectional undirected "
                                    "bothways"},
    [WF_ROLE_TYPE] = {"type", "type edgetype"},
    [WF_ROLE_CLASS] = {"class", "class value"},
    [WF_ROLE_SPEED] = {"speed", "speed speedkmh speedkph kmh kph"},
    [WF_ROLE_GRADE] = {"grade", "grade"},
    [WF_ROLE_DEGREES] = {"degrees", "degrees"},
    [WF_ROLE_FACTOR] = {"factor", "factor"},
};

const char *wf_role_name(wf_role role) {
    return roles[role].option;
}

bool wf_is_unit(const char *word) {
    return wf_is_one_of(word, "m km ft mi metres meters miles deg dd kg t tons tonnes lb s sec "
                              "seconds min mins minutes h hr hrs hours days ha");
}

wf_column_name wf_plain_name(const char *title) {
    wf_column_name plain = {{""}, {""}, 0};
    size_t used = 0;
    bool gap = false;
    bool is_rate = false; /* such as km/h, which is no km */
    for (; *title && *title != '(' && *title != '[' && used + 1 < sizeof plain.whole.text;
         title++) {
        bool kept = wf_is_letter(*title) || wf_is_digit(*title) || !wf_is_ascii(*title);
        if (kept) {
            plain.last_word = gap ? used : plain.last_word;
            plain.whole.text[used++] = wf_lower(*title);
        }
        gap = !kept;
        is_rate |= *title == '/';
    }
    if (plain.last_word && !is_rate && wf_is_unit(plain.whole.text + plain.last_word)) {
        memcpy(plain.stem.text, plain.whole.text, plain.last_word);
    }
    return plain;
}

/* Whole names come first, so that "from_km" does not beat "from_node". */
int wf_name_rank(const char *names, const wf_column_name *name) {
    int rank = wf_word_index(name->whole.text, names);
    if (rank >= 0 || !*name->stem.text) {
        return rank;
    }
    rank = wf_word_index(name->stem.text, names);
    return rank < 0 ? rank : (int)strlen(names) + rank;
}

int wf_role_rank(wf_role role, const wf_column_name *name) {
    return wf_name_rank(roles[role].names, name);
}

int wf_title_rank(const char *title, const char *role) {
    wf_column_name name = wf_plain_name(title);
    for (wf_role each = 0; each < WF_ROLES; each++) {
        if (!strcmp(role, roles[each].option)) {
            return wf_role_rank(each, &name);
        }
    }
    return -1;
}

bool wf_names_of_ends(int style, const char **from, const char **to) {
    static const char *const styles[][2] = {
        {"from fromnodeid fromnode fromid", "to tonodeid tonode toid"},
        {"source sourceid src", "target targetid dst"},
        {"u", "v"},
        {"start startnode startid", "end endnode endid goal"},
        {"origin", "destination dest"},
    };
    bool exists = (size_t)style < sizeof styles / sizeof *styles;
    *from = exists ? styles[style][0] : NULL;
    *to = exists ? styles[style][1] : NULL;
    return exists;
}

bool wf_names_no_amount(const wf_column_name *name) {
    return wf_is_one_of(name->whole.text + name->last_word, "id") ||
           wf_is_one_of(name->whole.text,
                        "index unnamed0 level0 fid ogcfid objectid oid gid osmid linkid "
                        "edgeid key no nr x1 y1 x2 y2 z zcoord streetcount nodetype ctrltype "
                        "isboundary isintersection ref chk ein eout");
}

bool wf_title_fits_amounts(const char *title) {
    wf_column_name name = wf_plain_name(title);
    for (wf_role role = 0; role < WF_ROLE_WEIGHT; role++) {
        if (wf_role_rank(role, &name) >= 0) {
            return false;
        }
    }
    return !wf_names_no_amount(&name);
}
