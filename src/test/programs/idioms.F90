! The calls of idioms.c, through the module mpi, or mpi_f08 with -DF08.
program idioms
#ifdef F08
    use mpi_f08
    implicit none
    type(MPI_Datatype) :: ignored, real8
#else
    use mpi
    implicit none
    integer :: ignored, real8
#endif
    integer :: rank, n, error
    double precision :: part(3) = 0, whole(6) = 0
    call MPI_Init(error)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    real8 = MPI_DOUBLE_PRECISION
    do n = 0, 3, 3
        ignored = merge(MPI_DATATYPE_NULL, real8, n == 0)
        if (rank == 0) then
            call MPI_Scatter(whole, 3, real8, MPI_IN_PLACE, n, ignored, 0, MPI_COMM_WORLD, error)
            call MPI_Gather(MPI_IN_PLACE, n, ignored, whole, 3, real8, 0, MPI_COMM_WORLD, error)
        else
            call MPI_Scatter(whole, n, ignored, part, 3, real8, 0, MPI_COMM_WORLD, error)
            call MPI_Gather(part, 3, real8, whole, n, ignored, 0, MPI_COMM_WORLD, error)
        end if
        call MPI_Allgather(MPI_IN_PLACE, n, ignored, whole, 3, real8, MPI_COMM_WORLD, error)
        call MPI_Alltoall(MPI_IN_PLACE, n, ignored, whole, 3, real8, MPI_COMM_WORLD, error)
    end do
    call MPI_Finalize(error)
end program
