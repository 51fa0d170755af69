/* Derived datatypes for a probed call, and guard zones that show an access outside any buffer. */
#ifndef PROBE_DERIVED_H
#define PROBE_DERIVED_H

#include <mpi.h>
#include <stddef.h>
#include <stdint.h>

struct derived {
    MPI_Datatype type;
    int size;
    MPI_Aint extent, first, span; /* the data of one element lies in [first, first + span) */
    MPI_Aint *offsets;            /* of each packed byte, as MPI_Pack sees them */
};

/* NULL for "-". */
struct derived *derive(char *expression);

/* Where a byte of the packed stream lies. */
static inline MPI_Aint offset_of(const struct derived *d, size_t at)
{
    return d ? (MPI_Aint)(at / d->size) * d->extent + d->offsets[at % d->size] : (MPI_Aint)at;
}

/* Until guards_intact(), every allocation of this thread has so many untouched bytes on either side. */
void guard_allocations(size_t bytes);

/* Whether nothing was written to a guard zone. */
int guards_intact(void);

/* A guarded buffer that holds the packed bytes as the type lays them out, with zeros in its gaps. */
uint8_t *spread(const struct derived *d, const uint8_t *packed, size_t bytes);

/* The reverse. Returns whether the gaps still hold zeros. */
int collect(const struct derived *d, uint8_t *buffer, uint8_t *packed, size_t bytes);

#endif
