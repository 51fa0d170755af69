/* Writes the table of collective calls that `collsim --profile` reads, for any program that uses Open MPI.
 *
 *   mpicc -shared -fPIC -O2 -o count_calls.so count_calls.c -ldl
 *   mpirun -x LD_PRELOAD=$PWD/count_calls.so -x COLLSIM_CALLS=calls.tsv PROGRAM
 *
 * `collsim autotune` does that for you.
 *
 * Open MPI's Fortran bindings call the PMPI_ names, so each wrapper has both names and finds the real one with dlsym.
 * Calls and times are averages over the job's ranks. For an array of counts, the count is their mean, rounded up.
 * A non-blocking call's time includes that of the waits and tests for it. docs/profiles.md describes the columns.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <mpi.h>
#include <pthread.h>
#include <search.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) ((__typeof__(&PMPI_##name))dlsym(RTLD_NEXT, "PMPI_" #name))

struct row {
    char name[32];
    int ranks, count, type_size, commutative, in_place, null_type, on_gpu, ranks_per_node, by_node;
    double calls, seconds; /* What comes before these is the key. */
    int ignored_differ, mixed_types, scattered; /* true if any of the calls is so, on any rank */
    uint64_t balance;                           /* see share_of_call */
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

/* Returns the table's own row. */
static struct row *add(const struct row *row) {
    pthread_mutex_lock(&lock);
    struct row **known = tfind(row, &tree, compare), *kept = known ? *known : allocate(0, sizeof *kept);
    if (known) {
        (*known)->calls += row->calls;
        (*known)->seconds += row->seconds;
        (*known)->ignored_differ |= row->ignored_differ;
        (*known)->mixed_types |= row->mixed_types;
        (*known)->scattered |= row->scattered;
        (*known)->balance += row->balance;
    } else {
        *kept = *row;
        if (!tsearch(kept, &tree, compare)) abort();
        rows++;
    }
    pthread_mutex_unlock(&lock);
    return kept;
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

static int rank_in(MPI_Comm comm) {
    int rank;
    PMPI_Comm_rank(comm, &rank);
    return rank;
}

static int mean(const int *counts, MPI_Comm comm) {
    long long sum = 0;
    int size = size_of(comm);
    for (int i = 0; i < size; i++) sum += counts[i];
    return (int)((sum + size - 1) / size);
}

static int calls_key, order_key, layout_key;
static pthread_once_t keys_made = PTHREAD_ONCE_INIT;

static void make_keys(void) {
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &calls_key, NULL);
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &layout_key, NULL);
    PMPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &order_key, NULL);
}

/* A hash of each rank's host name; null if the job has one node. */
static uint64_t *hosts;

static void find_hosts(void) {
    char name[MPI_MAX_PROCESSOR_NAME];
    int length, ranks = size_of(MPI_COMM_WORLD), apart = 0;
    uint64_t own = 0, *all = allocate(ranks, sizeof *all);
    MPI_Request request;
    PMPI_Get_processor_name(name, &length);
    for (int i = 0; i < length; i++) own = (own ^ (unsigned char)name[i]) * 0x100000001b3u;
    /* No rule file changes a non-blocking call. */
    REAL(Iallgather)(&own, 1, MPI_UINT64_T, all, 1, MPI_UINT64_T, MPI_COMM_WORLD, &request);
    REAL(Wait)(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < ranks; i++) apart |= all[i] != own;
    if (apart) hosts = all;
    else free(all);
}

int PMPI_Init(int *argc, char ***argv) {
    int status = REAL(Init)(argc, argv);
    if (status == MPI_SUCCESS) find_hosts();
    return status;
}

int PMPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    int status = REAL(Init_thread)(argc, argv, required, provided);
    if (status == MPI_SUCCESS) find_hosts();
    return status;
}

int MPI_Init(int *argc, char ***argv) { return PMPI_Init(argc, argv); }

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) { return PMPI_Init_thread(argc, argv, required, provided); }

static int by_host(const void *one, const void *other) { return memcmp(one, other, sizeof *hosts); }

/* Twice the most ranks that the communicator has on a node, plus 1 if its first two ranks are on different nodes. */
static uintptr_t layout_of(MPI_Comm comm) {
    void *kept = NULL;
    int found = !hosts, ranks = size_of(comm), most = 1;
    if (hosts) PMPI_Comm_get_attr(comm, layout_key, &kept, &found);
    if (found) return (uintptr_t)kept;
    int *own = allocate(ranks, sizeof *own), *in_world = allocate(ranks, sizeof *in_world);
    uint64_t *names = allocate(ranks, sizeof *names);
    MPI_Group group, world;
    PMPI_Comm_group(comm, &group);
    PMPI_Comm_group(MPI_COMM_WORLD, &world);
    for (int i = 0; i < ranks; i++) own[i] = i;
    PMPI_Group_translate_ranks(group, ranks, own, world, in_world);
    for (int i = 0; i < ranks; i++) names[i] = in_world[i] == MPI_UNDEFINED ? 0 : hosts[in_world[i]];
    int by_node = names[0] != names[1];
    qsort(names, ranks, sizeof *names, by_host);
    for (int i = 1; i < ranks; i++) most += names[i] == names[i - most];
    uintptr_t layout = 2 * (uintptr_t)most + (by_node && most > 1);
    PMPI_Comm_set_attr(comm, layout_key, (void *)layout);
    PMPI_Group_free(&group);
    PMPI_Group_free(&world);
    free(own), free(in_world), free(names);
    return layout;
}

/* Compares the ranks' type sizes with no message. All ranks derive the same pseudo-random number for a call, and take
 * shares of it that add up to 0. So the shares that were filed under one type size cancel only if all ranks used it. */
static uint64_t share_of_call(MPI_Comm comm) {
    void *kept;
    int found;
    PMPI_Comm_get_attr(comm, calls_key, &kept, &found);
    uint64_t number = found ? (uintptr_t)kept : 0;
    if (!found) {
        int first = 0, leader;
        MPI_Group group, world;
        PMPI_Comm_group(comm, &group);
        PMPI_Comm_group(MPI_COMM_WORLD, &world);
        PMPI_Group_translate_ranks(group, 1, &first, world, &leader);
        PMPI_Group_free(&group);
        PMPI_Group_free(&world);
        number = (uint64_t)leader;
    }
    number = (number ^ number >> 31) * 0x9e3779b97f4a7c15u + 0x632be59bd9b4e019u;
    PMPI_Comm_set_attr(comm, calls_key, (void *)(uintptr_t)number);
    return rank_in(comm) == 0 ? number * (uint64_t)(size_of(comm) - 1) : -number;
}

/* Whether packing leaves each byte where it is. Each pass checks 8 bits of the bytes' positions. */
static int packs_in_order(MPI_Datatype type, int size) {
    unsigned char *data = allocate(size, 1), *packed = allocate(size, 1);
    int same = 1;
    for (int shift = 0; same && size >> shift; shift += 8) {
        int position = 0;
        for (int i = 0; i < size; i++) data[i] = (unsigned char)(i >> shift);
        PMPI_Pack(data, 1, type, packed, size, &position, MPI_COMM_SELF);
        same = !memcmp(data, packed, size);
    }
    free(data);
    free(packed);
    return same;
}

static int is_derived(MPI_Datatype type, int *combiner) {
    int integers, addresses, types;
    PMPI_Type_get_envelope(type, &integers, &addresses, &types, combiner);
    return types > 0;
}

/* A type of 16 MiB or more is not packed, so it counts only if MPI_Type_contiguous made it. */
static int is_contiguous(MPI_Datatype type) {
    MPI_Count size, lb, extent, true_lb, true_extent;
    PMPI_Type_size_x(type, &size);
    PMPI_Type_get_extent_x(type, &lb, &extent);
    PMPI_Type_get_true_extent_x(type, &true_lb, &true_extent);
    if (size == 0) return 1;
    if (lb != 0 || true_lb != 0 || extent != size || true_extent != size) return 0;
    int combiner, found;
    void *in_order;
    if (!is_derived(type, &combiner)) return 1;
    PMPI_Type_get_attr(type, order_key, &in_order, &found);
    if (found) return in_order != NULL;
    int result;
    if (combiner == MPI_COMBINER_CONTIGUOUS) {
        int count;
        MPI_Aint unused;
        MPI_Datatype inner;
        PMPI_Type_get_contents(type, 1, 0, 1, &count, &unused, &inner);
        int derived = is_derived(inner, &combiner);
        if (derived) PMPI_Type_commit(&inner);
        result = is_contiguous(inner);
        if (derived) PMPI_Type_free(&inner);
    } else {
        result = size < 1 << 24 && packs_in_order(type, (int)size);
    }
    PMPI_Type_set_attr(type, order_key, result ? &order_key : NULL);
    return result;
}

static int count_loads(struct dl_phdr_info *info, size_t size, void *loads) {
    (void)size;
    *(unsigned long long *)loads = info->dlpi_adds;
    return 1;
}

/* Asks CUDA's driver, but never loads it. The search for it is repeated only after a library was loaded. */
static int is_on_gpu(const void *buffer) {
    enum { MEMORY_TYPE = 2, DEVICE = 2, UNIFIED = 4 };
    static __thread int (*attribute)(void *, int, unsigned long long);
    static __thread unsigned long long searched;
    if (!attribute) {
        unsigned long long loads = 0;
        dl_iterate_phdr(count_loads, &loads);
        void *driver = loads == searched ? NULL : dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
        if (driver) attribute = (__typeof__(attribute))dlsym(driver, "cuPointerGetAttribute");
        searched = loads;
    }
    unsigned memory = 0;
    return attribute && attribute(&memory, MEMORY_TYPE, (uintptr_t)buffer) == 0 && (memory == DEVICE || memory == UNIFIED);
}

/* The send or the receive arguments of a call. */
struct side {
    const void *buffer;
    int count;
    MPI_Datatype type;
};

/* MPI reads `own` on this rank, and `other` too unless it is in place or `ignored`. An ignored datatype may be any
 * pointer, so it is only compared. */
static struct row describe(struct side own, struct side other, int ignored, MPI_Op op) {
    struct row row = {.count = own.count, .commutative = 1, .null_type = !other.type};
    row.in_place = !ignored && other.buffer == MPI_IN_PLACE;
    row.on_gpu = is_on_gpu(own.buffer) || (!ignored && is_on_gpu(other.buffer));
    if (own.type != MPI_DATATYPE_NULL) {
        PMPI_Type_size(own.type, &row.type_size);
        row.scattered = !is_contiguous(own.type);
    }
    if (ignored || row.in_place) {
        row.ignored_differ = other.count != own.count || other.type != own.type;
    } else if (other.type != own.type && other.type != MPI_DATATYPE_NULL) {
        int other_size;
        PMPI_Type_size(other.type, &other_size);
        row.mixed_types = other_size != row.type_size;
        row.scattered |= !is_contiguous(other.type);
    }
    if (op != MPI_OP_NULL) PMPI_Op_commutative(op, &row.commutative);
    return row;
}

static struct row with_count(struct row row, int count) {
    row.count = count;
    return row;
}

/* The non-blocking calls that have not been seen to end. */
static struct started {
    MPI_Request request;
    struct row *row;
} *started;
static int running;

static void record(struct row row, const char *name, MPI_Comm comm, double seconds, const MPI_Request *request) {
    uintptr_t layout = layout_of(comm);
    snprintf(row.name, sizeof row.name, "%s", name);
    row.ranks = size_of(comm);
    row.ranks_per_node = (int)(layout / 2);
    row.by_node = (int)(layout % 2);
    row.calls = 1;
    row.seconds = seconds;
    row.balance = share_of_call(comm);
    struct row *kept = add(&row);
    if (!request) return;
    pthread_mutex_lock(&lock);
    started = realloc(started, (running + 1) * sizeof *started);
    if (!started) abort();
    started[running++] = (struct started){*request, kept};
    pthread_mutex_unlock(&lock);
}

/* Gives each collective among the requests of a wait or test its share of the time, and forgets those that ended. */
static void charge(int count, const MPI_Request *before, const MPI_Request *after, double seconds) {
    pthread_mutex_lock(&lock);
    for (int i = 0; i < count; i++) {
        int at = 0;
        while (at < running && started[at].request != before[i]) at++;
        if (at == running) continue;
        started[at].row->seconds += seconds / count;
        if (after[i] == MPI_REQUEST_NULL) started[at] = started[--running];
    }
    pthread_mutex_unlock(&lock);
}

#define UNPACK(...) __VA_ARGS__
#define COMPLETION(function, count, parameters, arguments)                                                            \
    int PMPI_##function parameters {                                                                                  \
        static __typeof__(&PMPI_##function) real;                                                                     \
        if (!real) real = REAL(function);                                                                             \
        if (!running || count < 1 || !requests) return real arguments;                                                \
        MPI_Request *before = memcpy(allocate(count, sizeof *requests), requests, count * sizeof *requests);          \
        double start = PMPI_Wtime();                                                                                  \
        int status = real arguments;                                                                                  \
        charge(count, before, requests, PMPI_Wtime() - start);                                                        \
        free(before);                                                                                                 \
        return status;                                                                                                \
    }                                                                                                                 \
    int MPI_##function parameters { return PMPI_##function arguments; }

COMPLETION(Wait, 1, (MPI_Request *requests, MPI_Status *one), (requests, one))
COMPLETION(Test, 1, (MPI_Request *requests, int *flag, MPI_Status *one), (requests, flag, one))
COMPLETION(Waitall, n, (int n, MPI_Request requests[], MPI_Status all[]), (n, requests, all))
COMPLETION(Testall, n, (int n, MPI_Request requests[], int *flag, MPI_Status all[]), (n, requests, flag, all))
COMPLETION(Waitany, n, (int n, MPI_Request requests[], int *index, MPI_Status *one), (n, requests, index, one))
COMPLETION(Testany, n, (int n, MPI_Request requests[], int *index, int *flag, MPI_Status *one), (n, requests, index, flag, one))
COMPLETION(Waitsome, n, (int n, MPI_Request requests[], int *ended, int which[], MPI_Status all[]), (n, requests, ended, which, all))
COMPLETION(Testsome, n, (int n, MPI_Request requests[], int *ended, int which[], MPI_Status all[]), (n, requests, ended, which, all))

/* Calls that fail are left out, and so are those on intercommunicators, which no rule names. */
#define COUNTED(function, parameters, arguments, description, request)                                                \
    int PMPI_##function parameters {                                                                                  \
        static __typeof__(&PMPI_##function) real;                                                                     \
        if (!real) real = REAL(function);                                                                             \
        double start = PMPI_Wtime();                                                                                  \
        int status = real arguments, inter = 1;                                                                       \
        double seconds = PMPI_Wtime() - start;                                                                        \
        if (status == MPI_SUCCESS) PMPI_Comm_test_inter(comm, &inter);                                                \
        if (!inter) pthread_once(&keys_made, make_keys);                                                              \
        if (!inter) record(description, "MPI_" #function, comm, seconds, request);                                    \
        return status;                                                                                                \
    }                                                                                                                 \
    int MPI_##function parameters { return PMPI_##function arguments; }

#define WRAP(blocking, other, parameters, arguments, description)                                                     \
    COUNTED(blocking, parameters, arguments, description, NULL)                                                       \
    COUNTED(other, (UNPACK parameters, MPI_Request *request), (UNPACK arguments, request), description, request)

#define TWO_SIDES const void *from, int sent, MPI_Datatype stype, void *to, int received, MPI_Datatype rtype
#define SIDES from, sent, stype, to, received, rtype
#define SIDE(buffer, count, type) ((struct side){buffer, count, type})
#define RECEIVED(sent, received) describe(SIDE(to, received, rtype), SIDE(from, sent, stype), 0, MPI_OP_NULL)
#define REDUCED(count) describe(SIDE(to, count, type), SIDE(from, count, type), 0, op)
#define SHARED(buffer, count, type) describe(SIDE(buffer, count, type), SIDE(NULL, count, type), 0, MPI_OP_NULL)
#define REDUCTION(function, other)                                                                                     \
    WRAP(function, other, (const void *from, void *to, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm),       \
         (from, to, count, type, op, comm), REDUCED(count))

REDUCTION(Allreduce, Iallreduce)
REDUCTION(Scan, Iscan)
REDUCTION(Exscan, Iexscan)
REDUCTION(Reduce_scatter_block, Ireduce_scatter_block)
WRAP(Reduce, Ireduce, (const void *from, void *to, int count, MPI_Datatype type, MPI_Op op, int root, MPI_Comm comm),
     (from, to, count, type, op, root, comm), REDUCED(count))
WRAP(Reduce_scatter, Ireduce_scatter, (const void *from, void *to, const int counts[], MPI_Datatype type, MPI_Op op, MPI_Comm comm),
     (from, to, counts, type, op, comm), REDUCED(mean(counts, comm)))
WRAP(Barrier, Ibarrier, (MPI_Comm comm), (comm), SHARED(NULL, 0, MPI_BYTE))
WRAP(Bcast, Ibcast, (void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm), (buffer, count, type, root, comm),
     SHARED(buffer, count, type))
WRAP(Allgather, Iallgather, (TWO_SIDES, MPI_Comm comm), (SIDES, comm), RECEIVED(sent, received))
WRAP(Alltoall, Ialltoall, (TWO_SIDES, MPI_Comm comm), (SIDES, comm), RECEIVED(sent, received))
WRAP(Gather, Igather, (TWO_SIDES, int root, MPI_Comm comm), (SIDES, root, comm),
     rank_in(comm) == root ? RECEIVED(sent, received)
                           : describe(SIDE(from, sent, stype), SIDE(to, received, rtype), 1, MPI_OP_NULL))
WRAP(Scatter, Iscatter, (TWO_SIDES, int root, MPI_Comm comm), (SIDES, root, comm),
     rank_in(comm) == root ? describe(SIDE(from, sent, stype), SIDE(to, received, rtype), 0, MPI_OP_NULL)
                           : describe(SIDE(to, received, rtype), SIDE(from, sent, stype), 1, MPI_OP_NULL))
WRAP(Allgatherv, Iallgatherv,
     (const void *from, int sent, MPI_Datatype stype, void *to, const int counts[], const int places[],
      MPI_Datatype rtype, MPI_Comm comm),
     (from, sent, stype, to, counts, places, rtype, comm),
     with_count(RECEIVED(sent, counts[rank_in(comm)]), mean(counts, comm)))
WRAP(Alltoallv, Ialltoallv,
     (const void *from, const int sent[], const int sources[], MPI_Datatype stype, void *to, const int counts[],
      const int places[], MPI_Datatype rtype, MPI_Comm comm),
     (from, sent, sources, stype, to, counts, places, rtype, comm), with_count(RECEIVED(0, 0), mean(counts, comm)))

/* No rule changes the rest, so only their time matters. */
#define UNSIZED SHARED(NULL, 0, MPI_BYTE)
#define GATHERV const void *from, int sent, MPI_Datatype stype, void *to, const int counts[], const int places[], MPI_Datatype rtype
#define ALLTOALLV(Place, Type) const void *from, const int sent[], const Place sources[], Type stype, void *to, const int counts[], const Place places[], Type rtype
#define EACH_TO_EACH (from, sent, sources, stype, to, counts, places, rtype, comm)
WRAP(Gatherv, Igatherv, (GATHERV, int root, MPI_Comm comm), (from, sent, stype, to, counts, places, rtype, root, comm), UNSIZED)
WRAP(Scatterv, Iscatterv,
     (const void *from, const int sent[], const int sources[], MPI_Datatype stype, void *to, int received,
      MPI_Datatype rtype, int root, MPI_Comm comm),
     (from, sent, sources, stype, to, received, rtype, root, comm), UNSIZED)
WRAP(Alltoallw, Ialltoallw, (ALLTOALLV(int, const MPI_Datatype *), MPI_Comm comm), EACH_TO_EACH, UNSIZED)
WRAP(Neighbor_allgather, Ineighbor_allgather, (TWO_SIDES, MPI_Comm comm), (SIDES, comm), UNSIZED)
WRAP(Neighbor_allgatherv, Ineighbor_allgatherv, (GATHERV, MPI_Comm comm), (from, sent, stype, to, counts, places, rtype, comm), UNSIZED)
WRAP(Neighbor_alltoall, Ineighbor_alltoall, (TWO_SIDES, MPI_Comm comm), (SIDES, comm), UNSIZED)
WRAP(Neighbor_alltoallv, Ineighbor_alltoallv, (ALLTOALLV(int, MPI_Datatype), MPI_Comm comm), EACH_TO_EACH, UNSIZED)
WRAP(Neighbor_alltoallw, Ineighbor_alltoallw, (ALLTOALLV(MPI_Aint, const MPI_Datatype *), MPI_Comm comm), EACH_TO_EACH, UNSIZED)

/* The row that adds up the shares of all calls with this collective, number of ranks and type size. */
static struct row shares_of(const struct row *row) {
    struct row sum = {.ranks = row->ranks, .count = -1, .type_size = row->type_size, .balance = row->balance};
    strcpy(sum.name, row->name);
    return sum;
}

static void write_table(int ranks) {
    const char *given = getenv("COLLSIM_CALLS"), *name = given ? given : "calls.tsv";
    FILE *out = fopen(name, "w");
    if (!out) {
        perror(name);
        return;
    }
    fputs("collective\tcomm_size\tcount\ttype_size\tcommutative\tin_place\tnull_type\tcalls\ttotal_us"
          "\tignored_differ\tmixed_types\tcontiguous\tbuffers\tjob_size\tppn\tmap_by\n", out);
    list();
    for (int i = 0; i < filled; i++) {
        struct row sum = shares_of(&listed[i]);
        add(&sum);
    }
    for (const struct row *row = listed; row < listed + filled; row++) {
        struct row key = shares_of(row);
        const struct row *sum = *(struct row **)tfind(&key, &tree, compare);
        fprintf(out, "%s\t%d\t%d\t%d\t%d\t%d\t%d\t%.10g\t%.2f\t%d\t%d\t%d\t%s\t%d\t%d\t%s\n", row->name, row->ranks, row->count,
                row->type_size, row->commutative, row->in_place, row->null_type, row->calls / ranks,
                row->seconds * 1e6 / ranks, row->ignored_differ, row->mixed_types || sum->balance != 0, !row->scattered,
                row->on_gpu ? "gpu" : "host", ranks, row->ranks_per_node, row->by_node ? "node" : "core");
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
