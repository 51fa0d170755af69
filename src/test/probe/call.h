/* One collective call with real data: its arguments, making it, and checking its result. */
#ifndef PROBE_CALL_H
#define PROBE_CALL_H

#include <mpi.h>
#include <stddef.h>

/* What one rank passes. A type size of -1 stands for a C null pointer. */
struct arguments {
    int send_count, send_type, recv_count, recv_type, in_place;
};

struct call {
    char name[32];
    int size, count, type_size, commutative, root;
    int period, *counts;       /* uneven blocks: counts that repeat over the ranks; period 0 if even */
    struct arguments *by_rank; /* NULL if all pass count and type_size */
};

/* Ends the process, and tells the driver that the probe itself has failed. */
void give_up(const char *why) __attribute__((noreturn));

/* Never NULL. */
void *zeroed(size_t bytes);

void create_operations(void);

/* Makes the call with the algorithms stubbed, and logs how it ended. */
void decide(const struct call *c, MPI_Comm comm, int rank);

/* Makes the call for real, and logs how it ended and whether the result is right. */
void trace(const struct call *c, MPI_Comm comm, int rank);

#endif
