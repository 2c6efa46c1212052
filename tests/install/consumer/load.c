/* Prints the size of a map file, and draws it if asked. Valid as both C and C++. */
#include <stdio.h>
#include <string.h>
#include <wayfield/draw.h>

int main(int argc, char **argv) {
    wf_dataset *dataset = NULL;
    wf_error error = {"usage: load MAP [PICTURE]"};
    if (argc < 2 || wf_dataset_load(argv[1], NULL, &dataset, &error) != WF_OK) {
        puts(error.text);
        return 1;
    }
    wf_map_info info = wf_map_describe(wf_dataset_map(dataset));
    printf("%dx%d\n", info.width, info.height);

    wf_scene scene;
    memset(&scene, 0, sizeof scene);
    scene.map = wf_dataset_map(dataset);
    if (argc > 2) {
        puts(wf_draw_to_file(&scene, argv[2], &error) == WF_OK ? "drawn" : error.text);
    }
    wf_dataset_free(dataset);
    return 0;
}
