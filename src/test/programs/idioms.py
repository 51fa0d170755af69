"""The calls of mpi4py in which MPI ignores an argument. Run it on 2 ranks."""

from array import array

from mpi4py import MPI

world = MPI.COMM_WORLD
root = world.rank == 0
part, whole = array("d", [0] * 3), array("d", [0] * 6)

world.Scatter(whole if root else None, part)
world.Gather(part, whole if root else None)
world.Scatter(whole if root else None, MPI.IN_PLACE if root else part)
world.Gather(MPI.IN_PLACE if root else part, whole if root else None)
world.Allgather(MPI.IN_PLACE, whole)
world.Alltoall(MPI.IN_PLACE, whole)
world.gather(world.scatter([1, 2] if root else None))
