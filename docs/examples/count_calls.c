/* Writes the table of collective calls that `collsim --profile` reads, for any program that uses Open MPI.
 *
 *   mpicc -shared -fPIC -O2 -o count_calls.so count_calls.c -ldl
 *   mpirun -x LD_PRELOAD=$PWD/count_calls.so -x COLLSIM_CALLS=calls.tsv PROGRAM
 *
 * Open MPI's Fortran bindings call the PMPI_ names, so each wrapper has both names and finds the real one with dlsym.
 * Calls and times are averages over the job's ranks. For an array of counts, the count is their mean, rounded up.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <pthread.h>
#include <search.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) ((__typeof__(&PMPI_##name))dlsym(RTLD_NEXT, "PMPI_" #name))

struct row {
    char name[32];
    int ranks, count, type_size, commutative, in_place, null_type;
    double calls, seconds; /* What comes before these is the key. */
};

static void *tree;
static struct row *listed;
static int rows, filled;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory) abort();
    return memory;
}

static int compare(const void *one, const void *other) { return memcmp(one, other, offsetof(struct row, calls)); }

static void add(const struct row *row) {
    pthread_mutex_lock(&lock);
    struct row **known = tfind(row, &tree, compare);
    if (known) {
        (*known)->calls += row->calls;
        (*known)->seconds += row->seconds;
    } else {
        struct row *kept = allocate(0, sizeof *kept);
        *kept = *row;
        if (!tsearch(kept, &tree, compare)) abort();
        rows++;
    }
    pthread_mutex_unlock(&lock);
}

static void list_row(const void *node, VISIT visit, int depth) {
    (void)depth;
    if (visit == postorder || visit == leaf) listed[filled++] = **(struct row *const *)node;
}

static void list(void) {
    free(listed);
    listed = allocate(rows, sizeof *listed);
    filled = 0;
    twalk(tree, list_row);
}

static int size_of(MPI_Comm comm) {
    int size;
    PMPI_Comm_size(comm, &size);
    return size;
}

static int is_root(int root, MPI_Comm comm) {
    int rank;
    PMPI_Comm_rank(comm, &rank);
    return rank == root;
}

static int mean(const int *counts, MPI_Comm comm) {
    long long sum = 0;
    int size = size_of(comm);
    for (int i = 0; i < size; i++) sum += counts[i];
    return (int)((sum + size - 1) / size);
}

/* `type` is one that this rank must get right, and `other` one that MPI may ignore there. */
static struct row describe(int count, MPI_Datatype type, MPI_Datatype other, MPI_Op op, const void *buffer) {
    struct row row = {.count = count, .commutative = 1, .in_place = buffer == MPI_IN_PLACE, .null_type = !other};
    if (type != MPI_DATATYPE_NULL) PMPI_Type_size(type, &row.type_size);
    if (op != MPI_OP_NULL) PMPI_Op_commutative(op, &row.commutative);
    return row;
}

/* Calls that fail are left out, and so are those on intercommunicators, which no rule names. */
#define WRAP(function, parameters, arguments, description)                                                            \
    int PMPI_##function parameters {                                                                                  \
        static __typeof__(&PMPI_##function) real;                                                                     \
        if (!real) real = REAL(function);                                                                             \
        double start = PMPI_Wtime();                                                                                  \
        int status = real arguments, inter = 1;                                                                       \
        double seconds = PMPI_Wtime() - start;                                                                        \
        if (status == MPI_SUCCESS) PMPI_Comm_test_inter(comm, &inter);                                                \
        if (!inter) {                                                                                                 \
            struct row row = description;                                                                             \
            strcpy(row.name, "MPI_" #function);                                                                       \
            row.ranks = size_of(comm);                                                                                \
            row.calls = 1;                                                                                            \
            row.seconds = seconds;                                                                                    \
            add(&row);                                                                                                \
        }                                                                                                             \
        return status;                                                                                                \
    }                                                                                                                 \
    int MPI_##function parameters { return PMPI_##function arguments; }

#define TWO_SIDES const void *from, int sent, MPI_Datatype stype, void *to, int received, MPI_Datatype rtype
#define SIDES from, sent, stype, to, received, rtype
#define RECEIVED(count) describe(count, rtype, stype, MPI_OP_NULL, from)
#define REDUCED(count) describe(count, type, type, op, from)
#define REDUCTION(function)                                                                                           \
    WRAP(function, (const void *from, void *to, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),              \
         (from, to, count, type, op, comm), REDUCED(count))

REDUCTION(Allreduce)
REDUCTION(Scan)
REDUCTION(Exscan)
REDUCTION(Reduce_scatter_block)
WRAP(Reduce, (const void *from, void *to, int count, MPI_Datatype type, MPI_Op op, int root, MPI_Comm comm),
     (from, to, count, type, op, root, comm), REDUCED(count))
WRAP(Reduce_scatter, (const void *from, void *to, const int counts[], MPI_Datatype type, MPI_Op op, MPI_Comm comm),
     (from, to, counts, type, op, comm), REDUCED(mean(counts, comm)))
WRAP(Barrier, (MPI_Comm comm), (comm), describe(0, MPI_BYTE, MPI_BYTE, MPI_OP_NULL, NULL))
WRAP(Bcast, (void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm), (buffer, count, type, root, comm),
     describe(count, type, type, MPI_OP_NULL, NULL))
WRAP(Allgather, (TWO_SIDES, MPI_Comm comm), (SIDES, comm), RECEIVED(received))
WRAP(Alltoall, (TWO_SIDES, MPI_Comm comm), (SIDES, comm), RECEIVED(received))
WRAP(Gather, (TWO_SIDES, int root, MPI_Comm comm), (SIDES, root, comm),
     is_root(root, comm) ? RECEIVED(received) : describe(sent, stype, rtype, MPI_OP_NULL, NULL))
WRAP(Scatter, (TWO_SIDES, int root, MPI_Comm comm), (SIDES, root, comm),
     is_root(root, comm) ? describe(sent, stype, rtype, MPI_OP_NULL, to)
                         : describe(received, rtype, stype, MPI_OP_NULL, NULL))
WRAP(Allgatherv,
     (const void *from, int sent, MPI_Datatype stype, void *to, const int counts[], const int places[],
      MPI_Datatype rtype, MPI_Comm comm),
     (from, sent, stype, to, counts, places, rtype, comm), RECEIVED(mean(counts, comm)))
WRAP(Alltoallv,
     (const void *from, const int sent[], const int sources[], MPI_Datatype stype, void *to, const int counts[],
      const int places[], MPI_Datatype rtype, MPI_Comm comm),
     (from, sent, sources, stype, to, counts, places, rtype, comm), RECEIVED(mean(counts, comm)))

static void write_table(int ranks) {
    const char *given = getenv("COLLSIM_CALLS"), *name = given ? given : "calls.tsv";
    FILE *out = fopen(name, "w");
    if (!out) {
        perror(name);
        return;
    }
    fputs("collective\tcomm_size\tcount\ttype_size\tcommutative\tin_place\tnull_type\tcalls\ttotal_us\n", out);
    list();
    for (const struct row *row = listed; row < listed + rows; row++) {
        fprintf(out, "%s\t%d\t%d\t%d\t%d\t%d\t%d\t%.10g\t%.2f\n", row->name, row->ranks, row->count, row->type_size,
                row->commutative, row->in_place, row->null_type, row->calls / ranks, row->seconds * 1e6 / ranks);
    }
    if (fclose(out)) perror(name);
}

/* The tables are added up along a binomial tree, with no collective that a rule file could break. */
int PMPI_Finalize(void) {
    int rank, ranks = size_of(MPI_COMM_WORLD);
    MPI_Comm own; /* so that no wildcard receive of the program takes a table */
    PMPI_Comm_dup(MPI_COMM_WORLD, &own);
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int step = 1; step < ranks; step *= 2) {
        if (rank & step) {
            list();
            PMPI_Send(listed, rows * (int)sizeof *listed, MPI_BYTE, rank - step, 0, own);
            break;
        }
        if (rank + step < ranks) {
            MPI_Status status;
            int bytes;
            PMPI_Probe(rank + step, 0, own, &status);
            PMPI_Get_count(&status, MPI_BYTE, &bytes);
            struct row *theirs = allocate(bytes, 1);
            PMPI_Recv(theirs, bytes, MPI_BYTE, rank + step, 0, own, &status);
            for (size_t i = 0; i < bytes / sizeof *theirs; i++) add(&theirs[i]);
            free(theirs);
        }
    }
    PMPI_Comm_free(&own);
    if (rank == 0) write_table(ranks);
    return REAL(Finalize)();
}

int MPI_Finalize(void) { return PMPI_Finalize(); }
