/* One collective call with huge buffers and little memory. Prints "outcome WORD" unless it crashes or hangs.
 * Usage: call COLLECTIVE COUNT TYPE_BYTES ROOT IN_PLACE
 * Only the first and last byte of each block are set and checked. The rest of a buffer is one small file, mapped again
 * and again, so that only Open MPI's own temporary buffers take memory. */
#define _GNU_SOURCE
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { TILE_BYTES = 1 << 22 };
static size_t block_bytes;
static const char *collective;

static int is(const char *name) { return strcmp(collective, name) == 0; }

static unsigned char *map(void *at, size_t bytes, int flags, int file) {
    void *got = mmap(at, bytes, PROT_READ | PROT_WRITE, flags | MAP_NORESERVE, file, 0);
    if (got == MAP_FAILED) {
        perror("mmap");
        exit(2);
    }
    return got;
}

static unsigned char *buffer(int blocks) {
    size_t bytes = blocks * block_bytes, page = sysconf(_SC_PAGESIZE);
    int tile = memfd_create("tile", 0), own = MAP_PRIVATE | MAP_ANONYMOUS;
    if (ftruncate(tile, TILE_BYTES) != 0) exit(2);
    unsigned char *start = map(NULL, bytes + TILE_BYTES, own, -1);
    for (size_t at = 0; at < bytes; at += TILE_BYTES) map(start + at, TILE_BYTES, MAP_SHARED | MAP_FIXED, tile);
    for (size_t at = 0; at < bytes; at += block_bytes) {
        map(start + at / page * page, page, own | MAP_FIXED, -1);
        map(start + (at + block_bytes - 1) / page * page, page, own | MAP_FIXED, -1);
    }
    return start;
}

static unsigned char mark(int rank, int block) { return 1 + 8 * rank + block; }

static int holds(const unsigned char *data, int block, unsigned char value) {
    return data[block * block_bytes] == value && data[(block + 1) * block_bytes - 1] == value;
}

int main(int argc, char **argv) {
    if (argc != 6) return 2;
    collective = argv[1];
    int count = atoi(argv[2]), root = atoi(argv[4]), in_place = atoi(argv[5]), rank, size;
    size_t type_bytes = atoll(argv[3]);
    block_bytes = count * type_bytes;
    MPI_Init(&argc, &argv);
    MPI_Comm world = MPI_COMM_WORLD;
    MPI_Comm_rank(world, &rank);
    MPI_Comm_size(world, &size);
    MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN);
    if (size > 8 || (in_place && !is("alltoall"))) return 2;

    MPI_Datatype type = type_bytes == 1 ? MPI_UINT8_T : MPI_UINT64_T;
    if (type_bytes > 8) {
        MPI_Type_contiguous(type_bytes / 8, MPI_UINT64_T, &type);
        MPI_Type_commit(&type);
    }
    int counts[8], displacements[8];
    unsigned char *out = buffer(size), *in = in_place || (is("bcast") && rank == root) ? out : buffer(size), sum = 0;
    for (int i = 0; i < size; i++) {
        counts[i] = count;
        displacements[i] = (long)i * count;
        out[i * block_bytes] = out[(i + 1) * block_bytes - 1] = mark(rank, i);
        sum += mark(i, rank);
    }

    int error, right = 1;
    if (is("bcast")) {
        error = MPI_Bcast(in, count, type, root, world);
        right = holds(in, 0, mark(root, 0));
    } else if (is("scatter")) {
        error = MPI_Scatter(out, count, type, in, count, type, root, world);
        right = holds(in, 0, mark(root, rank));
    } else if (is("reduce_scatter") || is("reduce_scatter_block")) {
        error = is("reduce_scatter") ? MPI_Reduce_scatter(out, in, counts, type, MPI_SUM, world)
                                     : MPI_Reduce_scatter_block(out, in, count, type, MPI_SUM, world);
        right = holds(in, 0, sum);
    } else if (is("alltoall")) {
        error = MPI_Alltoall(in_place ? MPI_IN_PLACE : out, count, type, in, count, type, world);
        for (int i = 0; i < size; i++) right &= holds(in, i, mark(i, rank));
    } else if (is("gather") || is("allgather") || is("allgatherv")) {
        error = is("gather")      ? MPI_Gather(out, count, type, in, count, type, root, world)
                : is("allgather") ? MPI_Allgather(out, count, type, in, count, type, world)
                                  : MPI_Allgatherv(out, count, type, in, counts, displacements, type, world);
        for (int i = 0; i < size; i++) right &= holds(in, i, mark(i, 0)) || (is("gather") && rank != root);
    } else {
        return 2;
    }

    if (error != MPI_SUCCESS) {
        char text[MPI_MAX_ERROR_STRING];
        int length;
        MPI_Error_string(error, text, &length);
        printf("outcome %.*s\n", (int)strcspn(text, ":"), text);
        fflush(stdout);
        MPI_Abort(world, 1);
    }
    MPI_Allreduce(MPI_IN_PLACE, &right, 1, MPI_INT, MPI_LAND, world);
    if (rank == 0) printf("outcome %s\n", right ? "ok" : "wrong");
    return MPI_Finalize();
}
