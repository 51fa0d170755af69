/* Calls that break one assumption or none, for the wrapper that counts calls. The counts tell them apart. Use 4 ranks. */
#include <mpi.h>

int main(int argc, char **argv) {
    static int from[256], to[256];
    int rank;
    const int swapped[] = {1, 0}, ordered[] = {0, 1};
    MPI_Datatype pair, reversed, listed, strided;
    MPI_Comm half;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &half);
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_create_indexed_block(2, 1, swapped, MPI_INT, &reversed);
    MPI_Type_create_indexed_block(2, 1, ordered, MPI_INT, &listed);
    MPI_Type_vector(2, 1, 2, MPI_INT, &strided);
    MPI_Datatype *types[] = {&pair, &listed, &reversed, &strided};
    for (int i = 0; i < 4; i++) {
        MPI_Type_commit(types[i]);
        MPI_Allgather(from, i + 1, *types[i], to, i + 1, *types[i], half);
    }
    MPI_Allgather(MPI_IN_PLACE, 5, MPI_INT, to, 5, MPI_INT, half);
    MPI_Alltoall(from, 3, pair, to, 6, MPI_INT, half);
    MPI_Scatter(from, rank % 2 ? 0 : 7, MPI_INT, to, 7, MPI_INT, 0, half);
    /* Each rank passes each type once, so only a comparison call by call shows that they differ. */
    for (int i = 0; i < 2; i++) MPI_Bcast(from, rank % 2 == i ? 8 : 16, rank % 2 == i ? pair : MPI_INT, 0, half);
    MPI_Bcast(from, 9, MPI_SHORT, 0, half);
    return MPI_Finalize();
}
