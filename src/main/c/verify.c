/* The part of collsim's verify.sh that runs on the real library.
 *
 *   verify settings NAME=VALUE...          says which of these MCA parameters a rank does not have, or cannot read as a file
 *   verify calls FILE ASSUMED FIRST [LAST] makes the legal calls with these numbers, and stops at the first that fails
 *
 * Before each call, FILE gets its number, the number of the first call of the next kind, and a description.
 * ASSUMED lists the words of collsim's --assume, whose kinds of call are left out.
 */
#include "calls.h"

enum { COUNTS = 21, MOST_SIZES = 64, HANG_SECONDS = 15, MOST_ELEMENTS = 1 << 22 };
static const char *const MANNERS[] = {"", ", in place", ", with uneven counts", ", in place and with 0 for ignored counts",
    ", in place and with null pointers for ignored datatypes", ", with a non-commutative operation",
    ", with another datatype on the root", ", in a datatype with gaps"};

static int applies(const struct call *call, const char *assumed) {
    enum collective collective = call->collective;
    int two_sides = collective > BCAST && !is_reduction(collective), differs = !strstr(assumed, "same-arguments");
    int takes_counts = collective == GATHERV || collective == SCATTERV || collective == ALLGATHERV || collective == ALLTOALLV || collective == REDUCE_SCATTER;
    /* Libnbc has parameters for only these. */
    if (call->nonblocking && (two_sides ? collective != ALLGATHER : collective == BARRIER || splits_result(collective))) return 0;
    switch (call->kind) {
    case IN_PLACE: return collective > BCAST;
    case UNEVEN: return takes_counts;
    case IGNORED_ZERO: return two_sides && differs;
    case NULL_TYPE: return two_sides && differs && !strstr(assumed, "valid-types");
    case NON_COMMUTATIVE: return is_reduction(collective) && !strstr(assumed, "commutative");
    case MIXED_TYPES: return (two_sides || collective == BCAST) && !takes_counts && differs;
    case GAPS: return collective != BARRIER && !strstr(assumed, "contiguous-types");
    default: return 1;
    }
}

/* A barrier that no rule file changes. */
static void wait_for_all(void) {
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

/* The first 2 to 9 ranks, then each power of two and one rank more, and all ranks. */
static int make_communicators(MPI_Comm *comms, int *sizes) {
    int world, count = 0;
    MPI_Group all, some;
    MPI_Comm_size(MPI_COMM_WORLD, &world);
    MPI_Comm_group(MPI_COMM_WORLD, &all);
    for (int size = 2; size <= world && count < MOST_SIZES; size++) {
        if (size > 9 && size < world && size & (size - 1) && (size - 1) & (size - 2)) continue;
        MPI_Group_range_incl(all, 1, (int[][3]){{0, size - 1, 1}}, &some);
        if (size < world) MPI_Comm_create(MPI_COMM_WORLD, some, &comms[count]);
        else comms[count] = MPI_COMM_WORLD;
        MPI_Group_free(&some);
        sizes[count++] = size;
    }
    return count;
}

static void make_calls(int me, int file, const char *assumed, long first, long last) {
    MPI_Comm comms[MOST_SIZES];
    int sizes[MOST_SIZES], count = make_communicators(comms, sizes);
    long each = (long)COUNTS * count, made = 0;
    for (long number = first; number <= last && number < 2L * COLLECTIVES * KINDS * each; number++) {
        int series = (int)(number / each), which = (int)(number % count), elements = (2 << number % each / count) - 1;
        struct call call = {.collective = series / KINDS % COLLECTIVES, .kind = series % KINDS, .nonblocking = series / KINDS / COLLECTIVES,
            .width = 4, .root = (int)(number % 2) * (sizes[which] - 1)};
        if (!applies(&call, assumed) || (long)elements * sizes[which] > MOST_ELEMENTS || (call.collective == BARRIER && elements > 1)) continue;
        char words[256];
        snprintf(words, sizeof words, "%ld %ld %s%s of %ld bytes on %d ranks%s", number, (series + 1) * each, call.nonblocking ? "i" : "",
            NAMES[call.collective], call.collective == BARRIER ? 0 : 4L * elements, sizes[which], MANNERS[call.kind]);
        announce(file, words, HANG_SECONDS);
        wait_for_all();
        if (comms[which] != MPI_COMM_NULL) {
            prepare(&call, comms[which], elements, 0);
            if (!works(&call, comms[which])) fprintf(stderr, "wrong result on rank %d\n", me), MPI_Abort(MPI_COMM_WORLD, 3);
            release(&call);
        }
        wait_for_all();
        made++;
    }
    if (me == 0) printf("made %ld calls\n", made);
}

static int has_settings(int me, int count, char **settings) {
    int level, all = 1;
    MPI_T_init_thread(MPI_THREAD_SINGLE, &level);
    for (int i = 0; i < count; i++) {
        char *value = settings[i], old[4096];
        const char *name = strsep(&value, "=");
        if (!parameter(name, value, 0, old, sizeof old)) printf("rank %d: %s is '%s', not '%s'\n", me, name, old, value), all = 0;
        else if (strstr(name, "rules_filename") && *value && access(value, R_OK)) printf("rank %d: cannot read %s\n", me, value), all = 0;
    }
    return all;
}

int main(int argc, char **argv) {
    int me, status = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &me);
    if (argc >= 5 && !strcmp(argv[1], "calls")) {
        make_calls(me, me == 0 ? open(argv[2], O_WRONLY | O_CREAT | O_TRUNC, 0666) : -1, argv[3], atol(argv[4]), argc > 5 ? atol(argv[5]) : 1L << 40);
    } else {
        find_layout();
        status = !has_settings(me, argc - 2, argv + 2);
    }
    fflush(stdout);
    MPI_Finalize();
    return status;
}
