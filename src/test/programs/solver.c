/* Spends its time as an iterative solver does, in collectives of a few sizes, and prints a result that is exact. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 1 << 15 };
static int field[LENGTH], sum[LENGTH];

int main(int argc, char **argv) {
    int me, ranks, residual = 0;
    MPI_Comm half;
    MPI_Request request;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Comm_split(MPI_COMM_WORLD, me % 2, me, &half);
    for (int step = 0; step < (argc > 1 ? atoi(argv[1]) : 100); step++) {
        field[step % LENGTH] = (me + step + residual) % 1000;
        MPI_Allreduce(field, sum, LENGTH, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        MPI_Iallreduce(&sum[step % LENGTH], &residual, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Bcast(sum, 256, MPI_INT, 0, half);
    }
    if (me == 0) printf("residual %d\n", residual);
    return MPI_Finalize();
}
