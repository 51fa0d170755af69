/* Preloaded, this notes what the library is passed for the count and datatype that MPI ignores, on ranks 0 and 1.
   It appends to the file that IGNORED_LOG names, because mpirun can mix the lines that two ranks print. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static int size_of(MPI_Datatype type) {
    int size = 0;
    if (type && type != MPI_DATATYPE_NULL) PMPI_Type_size(type, &size);
    return type ? size : -1;
}

static void print(const char *collective, int in_place, int count, MPI_Datatype type, int ignored_count,
                  MPI_Datatype ignored_type) {
    FILE *log = fopen(getenv("IGNORED_LOG"), "a");
    if (!log) abort();
    fprintf(log, "%s\t%s\t%d\t%d\t%d\t%d\n", collective, in_place ? "in-place" : "non-root", count, size_of(type),
            ignored_count, size_of(ignored_type));
    fclose(log);
}

/* Fortran's bindings call the PMPI_ names. */
#define WRAP(function, parameters, arguments, note)                                                                   \
    int PMPI_##function parameters {                                                                                  \
        int rank;                                                                                                     \
        PMPI_Comm_rank(comm, &rank);                                                                                  \
        note;                                                                                                         \
        return ((__typeof__(&PMPI_##function))dlsym(RTLD_NEXT, "PMPI_" #function))arguments;                          \
    }                                                                                                                 \
    int MPI_##function parameters { return PMPI_##function arguments; }

#define TWO_SIDES const void *from, int sent, MPI_Datatype stype, void *to, int received, MPI_Datatype rtype
#define SIDES from, sent, stype, to, received, rtype
#define SEND_IGNORED(name) if (rank == 0 && from == MPI_IN_PLACE) print(name, 1, received, rtype, sent, stype)

WRAP(Allgather, (TWO_SIDES, MPI_Comm comm), (SIDES, comm), SEND_IGNORED("allgather"))
WRAP(Alltoall, (TWO_SIDES, MPI_Comm comm), (SIDES, comm), SEND_IGNORED("alltoall"))
WRAP(Gather, (TWO_SIDES, int root, MPI_Comm comm), (SIDES, root, comm),
     SEND_IGNORED("gather"); if (rank == 1) print("gather", 0, sent, stype, received, rtype))
WRAP(Scatter, (TWO_SIDES, int root, MPI_Comm comm), (SIDES, root, comm),
     if (to == MPI_IN_PLACE) print("scatter", 1, sent, stype, received, rtype);
     if (rank == 1) print("scatter", 0, received, rtype, sent, stype))
