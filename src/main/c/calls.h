/* Makes one collective call on known data, and checks its result. Part of collsim. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum collective {
    BARRIER, BCAST, GATHER, GATHERV, SCATTER, SCATTERV, ALLGATHER, ALLGATHERV, ALLTOALL, ALLTOALLV,
    REDUCE, ALLREDUCE, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK, SCAN, EXSCAN, COLLECTIVES
};
static const char *const NAMES[] = {"barrier", "bcast", "gather", "gatherv", "scatter", "scatterv", "allgather",
    "allgatherv", "alltoall", "alltoallv", "reduce", "allreduce", "reduce_scatter", "reduce_scatter_block", "scan", "exscan"};

/* The legal ways to make a call. IGNORED_ZERO and NULL_TYPE are in place too, and differ in the arguments that MPI ignores. */
enum kind { PLAIN, IN_PLACE, UNEVEN, IGNORED_ZERO, NULL_TYPE, NON_COMMUTATIVE, MIXED_TYPES, GAPS, KINDS };

/* The data repeat after this many elements, so that checking a reduction takes little time on many ranks. */
enum { PERIOD = 251 };

struct side {
    char *buffer;
    int count;
    MPI_Datatype type;
};

struct call {
    enum collective collective;
    enum kind kind;
    int nonblocking, ranks, me, root, width, stride, in_place;
    int *counts, *places; /* of each rank's block, in elements */
    long total;
    struct side own, all; /* one block and all blocks; in other collectives, what is sent and what is received */
    MPI_Datatype element;
    MPI_Op op;
};

static void *allocate(size_t bytes) {
    void *memory = NULL;
    if (posix_memalign(&memory, 4096, bytes + 1)) {
        fprintf(stderr, "collsim: cannot allocate %zu bytes\n", bytes);
        MPI_Abort(MPI_COMM_WORLD, 2);
    }
    return memset(memory, 0, bytes + 1);
}

static int is_reduction(enum collective collective) { return collective >= REDUCE; }

static int is_scatter(enum collective collective) { return collective == SCATTER || collective == SCATTERV; }

static int is_alltoall(enum collective collective) { return collective == ALLTOALL || collective == ALLTOALLV; }

static int is_rooted(enum collective collective) { return (collective >= BCAST && collective <= SCATTERV) || collective == REDUCE; }

static int splits_result(enum collective collective) { return collective == REDUCE_SCATTER || collective == REDUCE_SCATTER_BLOCK; }

/* Stands for the function x -> a x + b on 16 bits. Composing such functions is associative, but not commutative. */
static uint32_t compose(uint32_t first, uint32_t then) {
    return (first >> 16) * (then >> 16) << 16 | (((first & 0xffff) * (then >> 16) + then) & 0xffff);
}

static void combine(void *in, void *inout, int count, MPI_Datatype type, int commutes) {
    MPI_Aint lower, extent;
    MPI_Type_get_extent(type, &lower, &extent);
    const uint32_t *left = in;
    uint32_t *right = inout;
    for (long i = 0; i < count * (extent / 4); i += extent / 4) right[i] = commutes ? left[i] + right[i] : compose(left[i], right[i]);
}

static void add_elements(void *in, void *inout, int *count, MPI_Datatype *type) { combine(in, inout, *count, *type, 1); }

static void compose_elements(void *in, void *inout, int *count, MPI_Datatype *type) { combine(in, inout, *count, *type, 0); }

static uint32_t value(const struct call *call, long source, long index) {
    uint32_t mixed = (uint32_t)(source * PERIOD + index % PERIOD + 1) * 2654435761u;
    mixed ^= mixed >> 15;
    return call->kind == NON_COMMUTATIVE ? mixed | 1 << 16 : 1 + mixed % 127;
}

/* Writes a source's elements into a buffer, or with `checks` says whether they are there. A `table` stands in for the source. */
static int visit(const struct call *call, char *buffer, long place, long count, long source, const uint32_t *table, int checks) {
    uint32_t own[PERIOD];
    for (int i = 0; i < PERIOD && i < count; i++) own[i] = table ? table[i] : value(call, source, i);
    char *at = buffer + place * call->stride;
    int same = 1;
    for (long i = 0, phase = 0; i < count; i++, at += call->stride, phase = phase + 1 == PERIOD ? 0 : phase + 1) {
        if (call->width == 1 && checks) same &= *at == (char)own[phase];
        else if (call->width == 1) *at = (char)own[phase];
        else if (checks) same &= *(uint32_t *)at == own[phase];
        else *(uint32_t *)at = own[phase];
    }
    return same;
}

/* Describes a call with `count` elements in a block. The first `longer` blocks have one more. */
static void prepare(struct call *call, MPI_Comm comm, int count, int longer) {
    enum collective collective = call->collective;
    MPI_Comm_size(comm, &call->ranks);
    MPI_Comm_rank(comm, &call->me);
    int has_blocks = collective > BCAST && (!is_reduction(collective) || splits_result(collective));
    call->counts = allocate(call->ranks * sizeof(int));
    call->places = allocate(call->ranks * sizeof(int));
    call->total = has_blocks ? 0 : count;
    for (int rank = 0; rank < call->ranks; rank++) {
        int turn = is_alltoall(collective) ? rank + call->me : rank;
        call->counts[rank] = call->kind == UNEVEN ? count * (turn % 3) : count + (rank < longer);
        call->places[rank] = has_blocks ? (int)call->total : 0;
        call->total += has_blocks ? call->counts[rank] : 0;
    }
    call->stride = call->kind == GAPS ? 2 * call->width : call->width;
    call->element = call->width == 1 ? MPI_CHAR : MPI_INT;
    call->op = MPI_SUM;
    if (call->kind == GAPS) MPI_Type_create_resized(call->element, 0, call->stride, &call->element);
    if (call->kind == GAPS) MPI_Type_commit(&call->element);
    if (call->kind == GAPS) MPI_Op_create(add_elements, 1, &call->op);
    if (call->kind == NON_COMMUTATIVE) MPI_Op_create(compose_elements, 0, &call->op);
    int is_root = !is_rooted(collective) || call->me == call->root;
    int sends_all = is_alltoall(collective) || is_reduction(collective);
    call->in_place = is_root && (call->kind == IN_PLACE || call->kind == IGNORED_ZERO || call->kind == NULL_TYPE);
    call->own = (struct side){allocate((sends_all ? call->total : call->counts[call->me]) * call->stride), call->counts[call->me], call->element};
    call->all = (struct side){allocate((is_root || collective == BCAST ? call->total : 0) * call->stride), count, call->element};
    if (call->kind == MIXED_TYPES && call->me == call->root) {
        MPI_Type_contiguous(count, call->element, &call->all.type);
        MPI_Type_commit(&call->all.type);
        call->all.count = 1;
    } else if (call->kind == IGNORED_ZERO || call->kind == NULL_TYPE) {
        struct side *ignored = is_root ? &call->own : &call->all;
        ignored->count = 0;
        ignored->type = call->kind == NULL_TYPE ? (MPI_Datatype)0 : MPI_DATATYPE_NULL;
    }
}

static void release(struct call *call) {
    if (call->kind == GAPS) MPI_Type_free(&call->element);
    if (call->kind == MIXED_TYPES && call->me == call->root) MPI_Type_free(&call->all.type);
    if (call->op != MPI_SUM) MPI_Op_free(&call->op);
    free(call->counts), free(call->places), free(call->own.buffer), free(call->all.buffer);
}

static void invoke(const struct call *call, MPI_Comm comm) {
    MPI_Request request;
    const struct side own = call->own, all = call->all;
    const int *counts = call->counts, *places = call->places, root = call->root;
    void *mine = call->in_place ? MPI_IN_PLACE : own.buffer;
#define BOTH(blocking, other, ...) (call->nonblocking ? other(__VA_ARGS__, comm, &request) : blocking(__VA_ARGS__, comm))
#define OWN mine, own.count, own.type
#define ALL all.buffer, all.count, all.type
#define EACH all.buffer, counts, places, all.type
#define REDUCED(count) mine, all.buffer, count, all.type, call->op
    switch (call->collective) {
    case BCAST: BOTH(MPI_Bcast, MPI_Ibcast, ALL, root); break;
    case GATHER: BOTH(MPI_Gather, MPI_Igather, OWN, ALL, root); break;
    case GATHERV: BOTH(MPI_Gatherv, MPI_Igatherv, OWN, EACH, root); break;
    case SCATTER: BOTH(MPI_Scatter, MPI_Iscatter, ALL, OWN, root); break;
    case SCATTERV: BOTH(MPI_Scatterv, MPI_Iscatterv, EACH, OWN, root); break;
    case ALLGATHER: BOTH(MPI_Allgather, MPI_Iallgather, OWN, ALL); break;
    case ALLGATHERV: BOTH(MPI_Allgatherv, MPI_Iallgatherv, OWN, EACH); break;
    case ALLTOALL: BOTH(MPI_Alltoall, MPI_Ialltoall, OWN, ALL); break;
    case ALLTOALLV: BOTH(MPI_Alltoallv, MPI_Ialltoallv, mine, counts, places, own.type, EACH); break;
    case REDUCE: BOTH(MPI_Reduce, MPI_Ireduce, REDUCED(all.count), root); break;
    case ALLREDUCE: BOTH(MPI_Allreduce, MPI_Iallreduce, REDUCED(all.count)); break;
    case REDUCE_SCATTER: BOTH(MPI_Reduce_scatter, MPI_Ireduce_scatter, REDUCED(counts)); break;
    case REDUCE_SCATTER_BLOCK: BOTH(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, REDUCED(all.count)); break;
    case SCAN: BOTH(MPI_Scan, MPI_Iscan, REDUCED(all.count)); break;
    case EXSCAN: BOTH(MPI_Exscan, MPI_Iexscan, REDUCED(all.count)); break;
    default: MPI_Barrier(comm); return;
    }
    if (call->nonblocking) MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* Fills the buffers before a call, or with `checks` says whether they hold its result. */
static int data(const struct call *call, int checks) {
    enum collective collective = call->collective;
    int me = call->me, is_root = !is_rooted(collective) || me == call->root, right = 1;
    char *own = call->own.buffer, *all = call->all.buffer;
    if (!checks && (is_root || collective == BCAST)) memset(all, 0, call->total * call->stride);
    if (collective == BCAST) return !(checks || is_root) || visit(call, all, 0, call->total, call->root, NULL, checks);
    if (is_reduction(collective) && !checks) return visit(call, call->in_place ? all : own, 0, call->total, me, NULL, 0);
    if (is_reduction(collective)) {
        int sources = collective == SCAN ? me + 1 : collective == EXSCAN ? me : call->ranks;
        uint32_t result[PERIOD];
        for (int i = 0; i < PERIOD; i++) {
            result[i] = value(call, 0, call->places[me] + i);
            for (int rank = 1; rank < sources; rank++) {
                uint32_t next = value(call, rank, call->places[me] + i);
                result[i] = call->kind == NON_COMMUTATIVE ? compose(result[i], next) : result[i] + next;
            }
        }
        return !is_root || !sources || visit(call, all, 0, call->counts[me], -1, result, 1);
    }
    for (long rank = 0; collective != BARRIER && rank < call->ranks; rank++) {
        long place = call->places[rank], count = call->counts[rank];
        if (is_alltoall(collective)) {
            long source = checks ? rank * call->ranks + me : (long)me * call->ranks + rank;
            right &= visit(call, checks || call->in_place ? all : own, place, count, source, NULL, checks);
            continue;
        }
        if (is_root && (checks != is_scatter(collective) || (call->in_place && rank == me))) right &= visit(call, all, place, count, rank, NULL, checks);
        if (rank == me && !call->in_place && checks == is_scatter(collective)) right &= visit(call, own, 0, count, rank, NULL, checks);
        if (rank == me && !checks && is_scatter(collective)) memset(own, 0, count * call->stride);
    }
    return right;
}

/* Whether this rank's result is right. */
static int works(const struct call *call, MPI_Comm comm) {
    data(call, 0);
    invoke(call, comm);
    return data(call, 1);
}

/* Says in a file what runs next, so that the script knows what to blame if the job dies or is ended by the alarm. */
static void announce(int file, const char *what, unsigned seconds) {
    char line[4096];
    int length = snprintf(line, sizeof line, "%.4000s\n", what);
    if (file >= 0 && pwrite(file, line, length, 0) < 0) perror("collsim");
    alarm(seconds);
}

/* Reads an MCA parameter into `old`, as text that can be written back, and writes `text` if that differs. Returns whether the
 * parameter has that value afterwards. Without `writes` it only compares. */
static int parameter(const char *name, const char *text, int writes, char *old, size_t room) {
    int index, count, verbosity, binding, scope, none = 0, items = 0;
    MPI_Datatype type;
    MPI_T_enum names;
    MPI_T_cvar_handle handle;
    snprintf(old, room, "unknown to this library");
    if (MPI_T_cvar_get_index(name, &index) != MPI_SUCCESS
        || MPI_T_cvar_get_info(index, NULL, &none, &verbosity, &type, &names, NULL, &none, &binding, &scope) != MPI_SUCCESS
        || MPI_T_cvar_handle_alloc(index, NULL, &handle, &count) != MPI_SUCCESS) return 0;
    union { char text[1 << 16]; int number; long wide; _Bool flag; } now = {{0}};
    MPI_T_cvar_read(handle, &now);
    int same, bytes;
    MPI_Type_size(type, &bytes);
    if (type == MPI_CHAR) {
        snprintf(old, room, "%.*s", (int)room - 1, now.text);
        same = !strcmp(now.text, text);
    } else {
        char *unit;
        long wanted = strtol(text, &unit, 0), has = bytes == 1 ? now.flag : bytes == 4 ? now.number : now.wide;
        wanted *= !strcasecmp(unit, "k") ? 1 << 10 : !strcasecmp(unit, "m") ? 1 << 20 : !strcasecmp(unit, "g") ? 1 << 30 : 1;
        if (bytes == 1) wanted = wanted || (*text && strchr("tTyYeE", *text));
        if (bytes > 1 && names != MPI_T_ENUM_NULL) MPI_T_enum_get_info(names, &items, NULL, &none);
        for (int item = 0; item < items; item++) {
            char label[256];
            int number, length = sizeof label;
            if (MPI_T_enum_get_item(names, item, &number, label, &length) == MPI_SUCCESS && !strcasecmp(label, text)) wanted = number;
        }
        snprintf(old, room, "%ld", has);
        now.number = (int)wanted;
        same = has == wanted || (writes && bytes == 4 && MPI_T_cvar_write(handle, &now.number) == MPI_SUCCESS);
    }
    MPI_T_cvar_handle_free(&handle);
    return same;
}

struct layout {
    int node, place, ranks_per_node; /* this rank's node and its place there, and the most ranks on any node */
};

/* Rank 0 also prints the layout and the release. Only non-blocking calls are made, which no rule file can break. */
static struct layout find_layout(void) {
    struct layout layout = {0};
    char name[MPI_MAX_PROCESSOR_NAME], version[MPI_MAX_LIBRARY_VERSION_STRING];
    int me, ranks, length, nodes = 0;
    MPI_Request request;
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    uint64_t own = 0, *hosts = allocate(ranks * sizeof *hosts), *seen = allocate(ranks * sizeof *seen);
    int *sizes = allocate(ranks * sizeof *sizes);
    MPI_Get_processor_name(name, &length);
    for (int i = 0; i < length; i++) own = (own ^ (unsigned char)name[i]) * 0x100000001b3u;
    MPI_Iallgather(&own, 1, MPI_UINT64_T, hosts, 1, MPI_UINT64_T, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int rank = 0; rank < ranks; rank++) {
        int node = nodes - 1;
        while (node >= 0 && seen[node] != hosts[rank]) node--;
        if (node < 0) seen[node = nodes++] = hosts[rank];
        if (rank == me) layout.node = node, layout.place = sizes[node];
        if (++sizes[node] > layout.ranks_per_node) layout.ranks_per_node = sizes[node];
    }
    MPI_Get_library_version(version, &length);
    const char *release = strstr(version, "Open MPI v") ? version + strlen("Open MPI v") : "another-library";
    int by_node = layout.ranks_per_node > 1 && hosts[0] != hosts[1];
    if (me == 0) printf("layout %d %d %s %.*s\n", ranks, layout.ranks_per_node, by_node ? "node" : "core", (int)strcspn(release, ", "), release);
    free(hosts), free(seen), free(sizes);
    return layout;
}
