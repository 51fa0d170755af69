! Calls through the mpi_f08 module, for the wrapper that counts calls.
program calls
    use mpi_f08
    implicit none
    double precision :: data(3) = 1
    call MPI_Init()
    call MPI_Allreduce(MPI_IN_PLACE, data, 3, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD)
    call MPI_Barrier(MPI_COMM_WORLD)
    call MPI_Finalize()
end program
