/* Builds an MPI datatype from one of collsim's type expressions, written without spaces: set `cursor`, call parse(). */
#ifndef PROBE_EXPRESSION_H
#define PROBE_EXPRESSION_H

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ITEMS = 1 << 14 };

static char *cursor;

static void *allocate(size_t bytes) {
    void *memory = calloc(bytes + 1, 1);
    if (memory == NULL) {
        perror("type expression");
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
                           "uint32", "float", "int64", "uint64", "double", "long_double", "int"};
    const MPI_Datatype types[] = {MPI_BYTE,     MPI_CHAR,    MPI_INT8_T,     MPI_UINT8_T, MPI_INT16_T,
                                  MPI_UINT16_T, MPI_INT32_T, MPI_UINT32_T,   MPI_FLOAT,   MPI_INT64_T,
                                  MPI_UINT64_T, MPI_DOUBLE,  MPI_LONG_DOUBLE, MPI_INT};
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
    } else if (take("hindexed_block(")) {
        int length = (int)number(), n = list(offsets, NULL);
        for (int i = 0; i < n; i++) bytes[i] = offsets[i];
        MPI_Type_create_hindexed_block(n, length, bytes, parse(), &type);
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
        fprintf(stderr, "type expression: unknown type at %s\n", cursor);
        exit(2);
    }
    take(")");
    free(lengths);
    free(bytes);
    return type;
}

#endif
