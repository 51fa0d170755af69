/* Calls the named function, and no collective of its own. */
#include <mpi.h>
#include <string.h>

int main(int argc, char **argv) {
    static int memory[4];
    MPI_Comm comm;
    MPI_Win window;
    MPI_Init(&argc, &argv);
    if (!strcmp(argv[1], "MPI_Comm_split")) {
        MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &comm);
    } else if (!strcmp(argv[1], "MPI_Comm_split_type")) {
        MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &comm);
    } else {
        MPI_Win_create(memory, sizeof memory, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
        MPI_Win_free(&window);
    }
    return MPI_Finalize();
}
