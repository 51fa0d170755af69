#include "call.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "hooks.h"

#define IS(text) (!strcmp(c->name, text))

/* Room after each buffer, so that an algorithm which strays a little is wrong and does not crash. */
#define SLACK 4096

static MPI_Op ops[2]; /* indexed by "commutative" */

/* ---- Data ---------------------------------------------------------------- */

/* Byte `at` of rank `owner`'s input. Bit 4 is set so that combine() loses nothing. */
static uint8_t input(int owner, size_t at)
{
    uint64_t x = (at + 1) * 0x9E3779B97F4A7C15u + (owner + 1) * 0xD1B54A32D192ED03u;
    x = (x ^ x >> 29) * 0xBF58476D1CE4E5B9u;
    return x >> 56 | 0x10;
}

/* Addition, or else composition of the maps x -> high * x + low (mod 16) given
 * by each byte's two halves, which is associative but depends on the order. */
static uint8_t combine(uint8_t a, uint8_t b, int commutative)
{
    if (commutative) return a + b;
    return (a >> 4) * (b >> 4) << 4 | (((a >> 4) * (b & 15) + (a & 15)) & 15);
}

static void apply(const uint8_t *in, uint8_t *inout, int count, MPI_Datatype type, int commutative)
{
    int size;
    MPI_Type_size(type, &size);
    for (size_t i = 0; i < (size_t)count * size; i++) inout[i] = combine(in[i], inout[i], commutative);
}
static void ordered_op(void *in, void *io, int *n, MPI_Datatype *t) { apply(in, io, *n, *t, 0); }
static void sum_op(void *in, void *io, int *n, MPI_Datatype *t) { apply(in, io, *n, *t, 1); }

/* The reduction of byte `at` over the first `ranks` ranks. */
static uint8_t fold(const struct call *c, int ranks, size_t at)
{
    uint8_t value = input(0, at);
    for (int r = 1; r < ranks; r++) value = combine(value, input(r, at), c->commutative);
    return value;
}

void create_operations(void)
{
    MPI_Op_create(ordered_op, 0, &ops[0]);
    MPI_Op_create(sum_op, 1, &ops[1]);
}

/* ---- Blocks -------------------------------------------------------------- */

static struct arguments passed(const struct call *c, int rank)
{
    if (c->by_rank) return c->by_rank[rank];
    return (struct arguments){c->count, c->type_size, c->count, c->type_size, 0};
}

static int is_rooted(const struct call *c)
{
    return IS("bcast") || IS("gather") || IS("reduce") || IS("scatter");
}

/* The bytes of block `i`. Between ranks a and b, an alltoallv moves block a + b. */
static size_t block_bytes(const struct call *c, int i)
{
    if (c->period) return (size_t)c->counts[i % c->period] * c->type_size;
    struct arguments a = passed(c, is_rooted(c) ? c->root : 0);
    int count = IS("scatter") ? a.send_count : a.recv_count;
    return count > 0 ? (size_t)count * (IS("scatter") ? a.send_type : a.recv_type) : 0;
}

/* The bytes of `n` blocks from block `first` on. */
static size_t span(const struct call *c, int first, int n)
{
    size_t bytes = 0;
    for (int i = 0; i < n; i++) bytes += block_bytes(c, first + i);
    return bytes;
}

/* Block `i` in elements of one side's type. */
static int elements(const struct call *c, int i, int count, int type_size)
{
    if (!c->period) return count;
    if (type_size == c->type_size) return c->counts[i % c->period];
    return type_size > 0 ? (int)(block_bytes(c, i) / type_size) : 0;
}

/* ---- Checking ------------------------------------------------------------ */

static int holds_input(const uint8_t *data, size_t bytes, int owner, size_t from)
{
    for (size_t i = 0; i < bytes; i++)
        if (data[i] != input(owner, from + i)) return 0;
    return 1;
}

static int holds_reduction(const struct call *c, const uint8_t *data, size_t bytes, int ranks, size_t from)
{
    for (size_t i = 0; i < bytes; i++)
        if (data[i] != fold(c, ranks, from + i)) return 0;
    return 1;
}

/* Whether the output is what MPI says it must be, where MPI says anything. */
static int is_right(const struct call *c, int rank, const uint8_t *out)
{
    size_t own = block_bytes(c, rank);
    int exchanges = IS("alltoall") || IS("alltoallv");
    if (exchanges || IS("allgather") || IS("allgatherv") || (IS("gather") && rank == c->root)) {
        for (int peer = 0; peer < c->size; peer++) {
            size_t bytes = block_bytes(c, exchanges ? peer + rank : peer);
            if (!holds_input(out, bytes, peer, exchanges ? span(c, peer, rank) : 0)) return 0;
            out += bytes;
        }
        return 1;
    }
    if (IS("bcast")) return holds_input(out, own, c->root, 0);
    if (IS("scatter")) return passed(c, rank).in_place || holds_input(out, own, c->root, span(c, 0, rank));
    if (IS("allreduce") || (IS("reduce") && rank == c->root)) return holds_reduction(c, out, own, c->size, 0);
    if (IS("reduce_scatter") || IS("reduce_scatter_block"))
        return holds_reduction(c, out, own, c->size, span(c, 0, rank));
    if (IS("scan")) return holds_reduction(c, out, own, rank + 1, 0);
    if (IS("exscan") && rank > 0) return holds_reduction(c, out, own, rank, 0);
    return 1;
}

/* ---- Making the call ----------------------------------------------------- */

static MPI_Datatype make_type(int size, int ignored)
{
    MPI_Datatype type;
    if (size < 0) return NULL;
    if (size == 0 && ignored) return MPI_DATATYPE_NULL;
    MPI_Type_contiguous(size, MPI_BYTE, &type);
    MPI_Type_commit(&type);
    return type;
}

static void free_type(MPI_Datatype type)
{
    if (type && type != MPI_DATATYPE_NULL) MPI_Type_free(&type);
}

/* Counts, and after them displacements, which stay 0 for a stub: they could overflow. */
static int *make_counts(const struct call *c, int first, int count, int type_size, enum watch how)
{
    int *counts = zeroed(2 * sizeof(int) * c->size), *at = counts + c->size;
    for (int i = 0; i < c->size; i++) {
        counts[i] = elements(c, first + i, count, type_size);
        if (how == WATCH_RUN && i > 0) at[i] = at[i - 1] + counts[i - 1];
    }
    return counts;
}

static int invoke(const struct call *c, MPI_Comm comm, int rank, void *in, void *out, enum watch how)
{
    struct arguments a = passed(c, rank);
    int n = a.send_count, m = a.recv_count, root = c->root, rc = MPI_ERR_OTHER, *ns = NULL, *ms = NULL;
    int own = c->by_rank != NULL;
    int send_ignored = own && (IS("scatter") ? rank != root : a.in_place && n == 0);
    int recv_ignored = own && (IS("scatter") ? a.in_place : IS("gather") && rank != root);
    MPI_Op op = ops[c->commutative];
    MPI_Datatype r = make_type(a.recv_type, recv_ignored);
    MPI_Datatype s = a.send_type == a.recv_type && send_ignored == recv_ignored ? r : make_type(a.send_type, send_ignored);
    if (IS("allgatherv") || IS("alltoallv") || IS("reduce_scatter")) {
        int first = IS("alltoallv") ? rank : 0;
        ms = make_counts(c, first, m, a.recv_type, how);
        ns = own ? make_counts(c, first, n, a.send_type, how) : ms;
    }
    if (a.in_place && IS("scatter")) out = MPI_IN_PLACE;
    else if (a.in_place) in = MPI_IN_PLACE;
    watch(how);
    if (IS("allgather")) rc = MPI_Allgather(in, n, s, out, m, r, comm);
    if (IS("allreduce")) rc = MPI_Allreduce(in, out, m, r, op, comm);
    if (IS("alltoall")) rc = MPI_Alltoall(in, n, s, out, m, r, comm);
    if (IS("barrier")) rc = MPI_Barrier(comm);
    if (IS("bcast")) rc = MPI_Bcast(out, m, r, root, comm);
    if (IS("exscan")) rc = MPI_Exscan(in, out, m, r, op, comm);
    if (IS("gather")) rc = MPI_Gather(in, n, s, out, m, r, root, comm);
    if (IS("reduce")) rc = MPI_Reduce(in, out, m, r, op, root, comm);
    if (IS("reduce_scatter_block")) rc = MPI_Reduce_scatter_block(in, out, m, r, op, comm);
    if (IS("scan")) rc = MPI_Scan(in, out, m, r, op, comm);
    if (IS("scatter")) rc = MPI_Scatter(in, n, s, out, m, r, root, comm);
    if (ns && ms) {
        if (IS("allgatherv")) rc = MPI_Allgatherv(in, ns[rank], s, out, ms, ms + c->size, r, comm);
        if (IS("alltoallv")) rc = MPI_Alltoallv(in, ns, ns + c->size, s, out, ms, ms + c->size, r, comm);
        if (IS("reduce_scatter")) rc = MPI_Reduce_scatter(in, out, ms, r, op, comm);
    }
    watch(WATCH_OFF);
    if (s != r) free_type(s);
    free_type(r);
    if (ns != ms) free(ns);
    free(ms);
    return rc;
}

static void say_end(int rc, int right)
{
    char text[MPI_MAX_ERROR_STRING];
    int class, length;
    if (rc == MPI_SUCCESS) {
        say("end %s\n", right ? "ok" : "wrong");
        return;
    }
    MPI_Error_class(rc, &class);
    MPI_Error_string(class, text, &length); /* begins with the class's name */
    say("end %.*s\n", (int)strcspn(text, ": "), text);
}

void decide(const struct call *c, MPI_Comm comm, int rank)
{
    /* A stub touches no data, but a communicator of one copies it locally. */
    size_t bytes = c->size == 1 ? block_bytes(c, 0) : 0;
    void *in = zeroed(bytes), *out = zeroed(bytes);
    say_end(invoke(c, comm, rank, in, out, WATCH_STUB), 1);
    free(in);
    free(out);
}

void trace(const struct call *c, MPI_Comm comm, int rank)
{
    int gathers = IS("allgather") || IS("allgatherv") || IS("gather");
    size_t bytes = span(c, IS("alltoallv") ? rank : 0, c->size);
    uint8_t *in = zeroed(4 * bytes + SLACK), *out = zeroed(4 * bytes + SLACK);
    for (size_t i = 0; i < bytes; i++) in[i] = input(rank, i);
    if (passed(c, rank).in_place && gathers) memcpy(out + span(c, 0, rank), in, block_bytes(c, rank));
    else if (IS("bcast") ? rank == c->root : passed(c, rank).in_place) memcpy(out, in, bytes);
    int rc = invoke(c, comm, rank, in, out, WATCH_RUN), right = 1;
    if (rc == MPI_SUCCESS) { /* after an error, requests may still use the buffers */
        right = holds_input(in, bytes, rank, 0) && is_right(c, rank, out);
        free(in);
        free(out);
    }
    // cppcheck-suppress memleak
    say_end(rc, right);
}
