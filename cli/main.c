/* The wayfield program: finds the command, reads its arguments and runs it. */
#include "options/options.h"
#include "output/console.h"
#include "system.h"

#include <string.h>

static const command *const commands[] = {&path_command,  &batch_command,  &replan_command,
                                          &field_command, &matrix_command, &site_command,
                                          &info_command};

static void print_overview(FILE *stream) {
    fputs("usage: wayfield COMMAND MAP [options]\n\n"
          "Exact routes, replanning, distance fields and siting on grids and graphs.\n\n"
          "Commands:\n",
          stream);
    for (size_t i = 0; i < COUNT(commands); i++) {
        fprintf(stream, "  %-8s%s\n", commands[i]->name, commands[i]->summary);
    }
    fputs("\n"
          "A MAP is a text or CSV grid, a Moving AI map, a .npy array, an image, a ROS map,\n"
          "a GIS raster, an edge list, or a DIMACS, OR-Library or TSPLIB file. It may be\n"
          "gzipped, and - is standard input.\n\n"
          "A point P is x,y: column and row from 0 at the top left, or the map's own\n"
          "coordinates if it has them. On a graph it is a node's id.\n\n"
          "Exit status: 0 for a full answer; 1 for no route, a partial one, no feasible\n"
          "siting or a scenario mismatch; 2 for bad input or usage.\n\n"
          "'wayfield COMMAND --help' lists a command's options, and --version the version.\n",
          stream);
}

static const command *find_command(const char *name) {
    for (size_t i = 0; i < COUNT(commands); i++) {
        if (strcmp(commands[i]->name, name) == 0) {
            return commands[i];
        }
    }
    die("'%s' is not a command; choose path, batch, replan, field, matrix, site or info", name);
}

static int run(int argc, char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    const char *word = argv[1];
    if (strcmp(word, "--version") == 0) {
        printf("wayfield %s (%s)\n", WF_VERSION, wf_cpu_name(wf_cpu_best()));
        return EXIT_ANSWERED;
    }
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        if (argc > 2) {
            print_help(find_command(argv[2]));
        } else {
            print_overview(stdout);
        }
        return EXIT_ANSWERED;
    }
    settings given;
    parse_arguments(find_command(word), argc - 1, argv + 1, &given);
    int status = given.command->run(&given);
    settings_free(&given);
    return status;
}

int main(int argc, char **argv) {
    survive_size_limit();
    setvbuf(stderr, NULL, _IOLBF, 0);
    int status = run(argc, argv);
    flush_results();
    return status;
}
