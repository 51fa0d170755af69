/* Faults that show only after the call has returned, which the probe cannot see. Prints "ok" or "wrong".
 * later reuse: overwrites the send buffer of an alltoall as soon as it returns.
 * later stray: an alltoallv of no bytes, sent as one empty element and received as none, and then one with data. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { RANKS = 3, COUNT = 100000, ROUNDS = 20 };
static int out[RANKS * COUNT], in[RANKS * COUNT];

static int reuse(void) {
    int wrong = 0;
    for (int round = 1; round <= ROUNDS; round++) {
        for (int i = 0; i < RANKS * COUNT; i++) out[i] = round;
        MPI_Alltoall(out, COUNT, MPI_INT, in, COUNT, MPI_INT, MPI_COMM_WORLD);
        memset(out, 0, sizeof out);
        MPI_Barrier(MPI_COMM_WORLD);
        for (int i = 0; i < RANKS * COUNT; i++) wrong |= in[i] != round;
    }
    return wrong;
}

static int stray(void) {
    const int zeros[RANKS] = {0}, ones[RANKS] = {1, 1, 1}, places[RANKS] = {0, 1, 2};
    MPI_Datatype empty;
    MPI_Type_contiguous(0, MPI_INT, &empty);
    MPI_Type_commit(&empty);
    out[0] = out[1] = out[2] = 1;
    MPI_Alltoallv(out, ones, places, empty, in, zeros, places, MPI_INT, MPI_COMM_WORLD);
    MPI_Alltoallv(out, ones, places, MPI_INT, in, ones, places, MPI_INT, MPI_COMM_WORLD);
    return in[0] + in[1] + in[2] != RANKS;
}

int main(int argc, char **argv) {
    int rank, anywhere;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int wrong = argc > 1 && strcmp(argv[1], "stray") == 0 ? stray() : reuse();
    MPI_Reduce(&wrong, &anywhere, 1, MPI_INT, MPI_LOR, 0, MPI_COMM_WORLD);
    if (rank == 0) puts(anywhere ? "wrong" : "ok");
    MPI_Finalize();
    return 0;
}
