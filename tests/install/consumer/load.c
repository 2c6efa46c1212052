/* Prints the size of a map file. Valid as both C and C++. */
#include <stdio.h>
#include <wayfield/io.h>

int main(int argc, char **argv) {
    wf_dataset *dataset = NULL;
    wf_error error = {"usage: load MAP"};
    if (argc != 2 || wf_dataset_load(argv[1], NULL, &dataset, &error) != WF_OK) {
        puts(error.text);
        return 1;
    }
    wf_map_info info = wf_map_describe(wf_dataset_map(dataset));
    printf("%dx%d\n", info.width, info.height);
    wf_dataset_free(dataset);
    return 0;
}
