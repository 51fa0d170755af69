/*
 * Asks a real MPI about type expressions. Reads "type<TAB>count" lines (no header, no spaces).
 *
 *   mpi_pack         prints the columns of `collsim datatype --batch`
 *   mpi_pack --time  prints the CPU nanoseconds of one MPI_Pack: the best of five rounds
 *
 * Build: mpicc -O2 -o mpi_pack benchmarks/mpi_pack.c
 */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "../src/test/probe/expression.h"

enum { ROUNDS = 5 };

static uint32_t crc32(const unsigned char *data, int length) {
    uint32_t crc = UINT32_MAX;
    for (int i = 0; i < length; i++) {
        crc ^= data[i];
        for (int bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ ((crc & 1) ? 0xEDB88320u : 0);
    }
    return ~crc;
}

static void pack(const void *buffer, int count, MPI_Datatype type, void *packed, int length) {
    int position = 0;
    if (length > 0) MPI_Pack(buffer, count, type, packed, length, &position, MPI_COMM_SELF);
}

static double pack_nanos(const void *buffer, int count, MPI_Datatype type, void *packed, int length) {
    double best = 0;
    for (int round = 0; round < ROUNDS; round++) {
        clock_t start = clock();
        long calls = 0;
        for (; clock() - start < CLOCKS_PER_SEC / 5; calls += 256) {
            for (int i = 0; i < 256; i++) pack(buffer, count, type, packed, length);
        }
        double nanos = 1e9 * (double)(clock() - start) / CLOCKS_PER_SEC / (double)calls;
        if (round == 0 || nanos < best) best = nanos;
    }
    return best;
}

static void answer(char *line, int timing) {
    cursor = line;
    MPI_Datatype type = parse();
    int name_length = (int)(cursor - line), count = (int)number(), size;
    MPI_Aint lb, extent, true_lb, true_extent;
    MPI_Type_commit(&type);
    MPI_Type_size(type, &size);
    MPI_Type_get_extent(type, &lb, &extent);
    MPI_Type_get_true_extent(type, &true_lb, &true_extent);

    int length = size * count;
    long last = (count - 1) * extent;
    long low = length == 0 ? 0 : true_lb + (last < 0 ? last : 0);
    long span = length == 0 ? 0 : true_extent + labs(last);
    unsigned char *memory = allocate((size_t)span), *packed = allocate((size_t)length);
    for (long i = 0; i < span; i++) memory[i] = (unsigned char)(((uint32_t)(low + i) * 0x9E3779B1u) >> 24);

    if (timing) {
        printf("%.*s\t%d\t%.0f\n", name_length > 60 ? 60 : name_length, line, count,
               pack_nanos(memory - low, count, type, packed, length));
    } else {
        pack(memory - low, count, type, packed, length);
        printf("%.*s\t%d\t%d\t%ld\t%ld\t%ld\t%ld\t%08x\n", name_length, line, count, size, (long)lb, (long)extent,
               (long)true_lb, (long)true_extent, crc32(packed, length));
    }
    free(memory);
    free(packed);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 1) answer(line, argc > 1 && strcmp(argv[1], "--time") == 0);
    free(line);
    return MPI_Finalize();
}
