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

enum { MAX_ITEMS = 1 << 14, ROUNDS = 5 };

static char *cursor;

static void *allocate(size_t bytes) {
    void *memory = calloc(bytes + 1, 1);
    if (memory == NULL) {
        perror("mpi_pack");
        exit(2);
    }
    return memory;
}

static int take(const char *text) {
    size_t length = strlen(text);
    if (strncmp(cursor, text, length) != 0) return 0;
    cursor += length;
    return 1;
}

/* Reads a number and the one symbol after it. */
static long number(void) {
    long value = strtol(cursor, &cursor, 10);
    cursor++;
    return value;
}

/* Reads "[a,b,...]," or, given somewhere to put them, "[a@x,b@y,...],". */
static int list(int *values, MPI_Aint *displacements) {
    int n = 0;
    take("[");
    do {
        values[n] = (int)number();
        if (displacements != NULL) displacements[n] = number();
    } while (++n < MAX_ITEMS && cursor[-1] == ',');
    take(",");
    return n;
}

static MPI_Datatype primitive(void) {
    const char *names[] = {"byte",   "char",  "int8",  "uint8",  "int16",  "uint16",     "int32",
                           "uint32", "float", "int64", "uint64", "double", "long_double"};
    const MPI_Datatype types[] = {MPI_BYTE,     MPI_CHAR,    MPI_INT8_T,     MPI_UINT8_T, MPI_INT16_T,
                                  MPI_UINT16_T, MPI_INT32_T, MPI_UINT32_T,   MPI_FLOAT,   MPI_INT64_T,
                                  MPI_UINT64_T, MPI_DOUBLE,  MPI_LONG_DOUBLE};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (take(names[i])) return types[i];
    }
    return MPI_DATATYPE_NULL;
}

static MPI_Datatype parse(void) {
    MPI_Datatype type = primitive();
    if (type != MPI_DATATYPE_NULL) return type;

    int *lengths = allocate(3 * MAX_ITEMS * sizeof(int));
    int *offsets = lengths + MAX_ITEMS;
    MPI_Aint *bytes = allocate(MAX_ITEMS * sizeof(MPI_Aint));
    if (take("contiguous(")) {
        int count = (int)number();
        MPI_Type_contiguous(count, parse(), &type);
    } else if (take("vector(")) {
        int count = (int)number(), length = (int)number(), stride = (int)number();
        MPI_Type_vector(count, length, stride, parse(), &type);
    } else if (take("hvector(")) {
        int count = (int)number(), length = (int)number();
        MPI_Aint stride = number();
        MPI_Type_create_hvector(count, length, stride, parse(), &type);
    } else if (take("indexed(")) {
        int n = list(lengths, bytes);
        for (int i = 0; i < n; i++) offsets[i] = (int)bytes[i];
        MPI_Type_indexed(n, lengths, offsets, parse(), &type);
    } else if (take("hindexed(")) {
        int n = list(lengths, bytes);
        MPI_Type_create_hindexed(n, lengths, bytes, parse(), &type);
    } else if (take("indexed_block(")) {
        int length = (int)number(), n = list(offsets, NULL);
        MPI_Type_create_indexed_block(n, length, offsets, parse(), &type);
    } else if (take("resized(")) {
        MPI_Aint lb = number(), extent = number();
        MPI_Type_create_resized(parse(), lb, extent, &type);
    } else if (take("subarray(")) {
        int *subsizes = offsets + MAX_ITEMS;
        int n = list(lengths, NULL);
        list(subsizes, NULL);
        list(offsets, NULL);
        int order = take("fortran,") ? MPI_ORDER_FORTRAN : MPI_ORDER_C;
        take("c,");
        MPI_Type_create_subarray(n, lengths, subsizes, offsets, order, parse(), &type);
    } else if (take("struct(")) {
        MPI_Datatype *types = allocate(MAX_ITEMS * sizeof(MPI_Datatype));
        int n = 0;
        do {
            lengths[n] = (int)number();
            types[n] = parse();
            take("@");
            bytes[n] = strtol(cursor, &cursor, 10);
        } while (++n < MAX_ITEMS && take(","));
        MPI_Type_create_struct(n, lengths, bytes, types, &type);
        free(types);
    } else {
        fprintf(stderr, "mpi_pack: unknown type at %s\n", cursor);
        exit(2);
    }
    take(")");
    free(lengths);
    free(bytes);
    return type;
}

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
