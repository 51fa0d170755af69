/* A few unusual legal calls, on the world and on half of it, for the wrapper that counts calls. */
#include <mpi.h>

static void keep_left(void *left, void *right, int *count, MPI_Datatype *type) {
    (void)type;
    for (int i = 0; i < *count; i++) ((int *)right)[i] = ((const int *)left)[i];
}

int main(int argc, char **argv) {
    int rank, data[64] = {0};
    MPI_Comm half;
    MPI_Op op;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &half);
    MPI_Op_create(keep_left, 0, &op);
    for (int i = 0; i < 3; i++) MPI_Bcast(data, 5, MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Allgather(MPI_IN_PLACE, 0, 0, data, 2, MPI_INT, MPI_COMM_WORLD);
    if (rank >= 2) MPI_Allreduce(data, data + 8, 7, MPI_INT, op, half);
    MPI_Finalize();
    return 0;
}
