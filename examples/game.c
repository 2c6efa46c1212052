/* Pathfinding for a strategy game: units of two sizes, a crowd steered by one field, and a preview
 * of whether a building would seal the way.
 *
 *     build/examples/game examples/level.png [PICTURE.png] */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <wayfield/draw.h>
#include <wayfield/io.h>
#include <wayfield/wayfield.h>

enum { CROWD = 24, CROWD_COLUMNS = 4, MOST_TICKS = 200 };

/* Grass, sand, forest, rock and water. */
static const char legend[] = "#78b450=1,#e0c880=2,#286438=4,#505058=wall,#3c78d8=wall";

typedef struct game {
    wf_map *map;
    wf_field *flow; /* leads every cell to the keep */
    wf_node camp;
    wf_node keep;
    wf_node trails[CROWD][MOST_TICKS + 1]; /* where each of the crowd is at each tick */
} game;

static wf_error error;

static wf_status check(wf_status status) {
    if (wf_failed(status)) {
        fprintf(stderr, "%s\n", error.text);
        exit(2);
    }
    return status;
}

/* The route lasts until the searcher's next query. */
static wf_route route_unit(const game *world, wf_searcher *searcher, const char *unit) {
    wf_route_options options = wf_route_defaults();
    options.shape = WF_SMOOTH;
    wf_route route;
    if (check(wf_find_route(searcher, world->camp, world->keep, &options, &route, &error)) ==
        WF_OK) {
        printf("The %s reaches the keep at a cost of %.1f.\n", unit, route.cost);
    } else {
        printf("The %s cannot reach the keep.\n", unit);
    }
    return route;
}

/* Puts up a building, and takes it down again if it cuts the camp off from the keep. */
static void try_building(game *world, const char *name, wf_cell corner, wf_cell opposite) {
    wf_map *map = world->map;
    wf_map_checkpoint(map);
    check(wf_map_block(map, wf_grid_node(map, corner.x, corner.y),
                       wf_grid_node(map, opposite.x, opposite.y), &error));
    check(wf_field_update(world->flow, &error));
    bool seals = isinf(wf_field_distance(world->flow, world->camp));
    if (seals) {
        check(wf_map_undo(map, &error));
        check(wf_field_update(world->flow, &error));
    }
    printf("A %s %s; the way costs %.1f.\n", name,
           seals ? "would seal the way: undone" : "is built",
           wf_field_distance(world->flow, world->camp));
}

/* However many units there are, a step is one look-up. */
static void march(game *world) {
    for (int unit = 0; unit < CROWD; unit++) {
        world->trails[unit][0] =
            wf_grid_node(world->map, 2 + unit % CROWD_COLUMNS * 3, 3 + unit / CROWD_COLUMNS * 5);
    }
    int arrived = 0;
    for (int unit = 0; unit < CROWD; unit++) {
        wf_node *trail = world->trails[unit];
        for (int tick = 0; tick < MOST_TICKS; tick++) {
            wf_node next = wf_field_next(world->flow, trail[tick]);
            trail[tick + 1] = next == WF_NO_NODE ? trail[tick] : next;
        }
        arrived += trail[MOST_TICKS] == world->keep;
    }
    printf("%d of a crowd of %d arrive.\n", arrived, CROWD);
}

static void draw(const game *world, wf_route giant, const char *path) {
    wf_line lines[CROWD + 1] = {{giant.nodes, giant.count, WF_LINE_ROUTE}};
    wf_mark marks[CROWD + 1] = {{world->keep, WF_MARK_GOAL, 0}};
    for (int unit = 0; unit < CROWD; unit++) {
        lines[unit + 1] = (wf_line){world->trails[unit], MOST_TICKS + 1, WF_LINE_TRIP};
        marks[unit + 1] = (wf_mark){world->trails[unit][0], WF_MARK_START, 0};
    }
    wf_scene scene = {.map = world->map,
                      .title = "Most of the crowd takes the footbridge; the giant has to wade",
                      .lines = lines,
                      .line_count = CROWD + 1,
                      .marks = marks,
                      .mark_count = CROWD + 1,
                      .size = 900};
    check(wf_draw_to_file(&scene, path, &error));
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fprintf(stderr, "usage: game LEVEL.png [PICTURE.png]\n");
        return 2;
    }
    wf_load_options load = wf_load_defaults();
    load.legend = legend;
    wf_dataset *level;
    check(wf_dataset_load(argv[1], &load, &level, &error));
    game world = {.map = wf_dataset_map(level)};
    world.camp = wf_grid_node(world.map, 8, 13);
    world.keep = wf_grid_node(world.map, 54, 10);

    /* A large unit searches a second map, whose walls are grown by its radius. */
    wf_inflation size = wf_inflation_defaults();
    size.radius = 1.5;
    wf_map *giants_map;
    wf_searcher *scouts;
    wf_searcher *giants;
    check(wf_grid_inflate(world.map, &size, &giants_map, &error));
    check(wf_searcher_create(world.map, &scouts, &error));
    check(wf_searcher_create(giants_map, &giants, &error));
    route_unit(&world, scouts, "scout");
    route_unit(&world, giants, "giant");

    wf_field_options toward = wf_field_defaults();
    toward.direction = WF_TO;
    check(wf_field_create(world.map, &world.flow, &error));
    check(wf_field_compute(world.flow, &world.keep, 1, &toward, &error));
    try_building(&world, "tower", (wf_cell){36, 8}, (wf_cell){39, 13});
    try_building(&world, "gatehouse", (wf_cell){51, 15}, (wf_cell){57, 17});
    march(&world);

    check(wf_grid_follow(giants_map, &error)); /* grows the new walls too */
    wf_route giant = route_unit(&world, giants, "giant");
    if (argc > 2) {
        draw(&world, giant, argv[2]);
    }

    wf_field_free(world.flow);
    wf_searcher_free(giants);
    wf_searcher_free(scouts);
    wf_map_free(giants_map);
    wf_dataset_free(level);
    return 0;
}
