/* The two usual ways to fill in the arguments that MPI ignores: the same again, or 0 and MPI_DATATYPE_NULL. */
#include <mpi.h>

int main(int argc, char **argv) {
    int rank;
    double part[3] = {0}, whole[6] = {0};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int count = 0; count <= 3; count += 3) {
        MPI_Datatype type = count ? MPI_DOUBLE : MPI_DATATYPE_NULL;
        if (rank == 0) {
            MPI_Scatter(whole, 3, MPI_DOUBLE, MPI_IN_PLACE, count, type, 0, MPI_COMM_WORLD);
            MPI_Gather(MPI_IN_PLACE, count, type, whole, 3, MPI_DOUBLE, 0, MPI_COMM_WORLD);
        } else {
            MPI_Scatter(NULL, count, type, part, 3, MPI_DOUBLE, 0, MPI_COMM_WORLD);
            MPI_Gather(part, 3, MPI_DOUBLE, NULL, count, type, 0, MPI_COMM_WORLD);
        }
        MPI_Allgather(MPI_IN_PLACE, count, type, whole, 3, MPI_DOUBLE, MPI_COMM_WORLD);
        MPI_Alltoall(MPI_IN_PLACE, count, type, whole, 3, MPI_DOUBLE, MPI_COMM_WORLD);
    }
    return MPI_Finalize();
}
