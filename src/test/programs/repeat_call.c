/* Stands in for osu_bcast and osu_allreduce, which no package holds: takes their -i and -m, with a barrier between calls. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    int iterations = 0, bytes = 0;
    MPI_Init(&argc, &argv);
    for (int i = 1; i + 1 < argc; i += 2) {
        if (!strcmp(argv[i], "-i")) iterations = atoi(argv[i + 1]);
        if (!strcmp(argv[i], "-m")) bytes = atoi(argv[i + 1]);
    }
    char *data = calloc(2, bytes);
    if (!data) return 1;
    for (int i = 0; i < iterations; i++) {
        if (strstr(argv[0], "osu_bcast")) {
            MPI_Bcast(data, bytes, MPI_CHAR, 0, MPI_COMM_WORLD);
        } else {
            MPI_Allreduce(data, data + bytes, bytes / 4, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
        }
        MPI_Barrier(MPI_COMM_WORLD);
    }
    free(data);
    MPI_Finalize();
    return 0;
}
