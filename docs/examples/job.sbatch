#!/bin/bash
#SBATCH --nodes=2 --ntasks-per-node=16
module load openmpi/4.1.6
export OMPI_MCA_coll_tuned_use_dynamic_rules=1
for algorithm in 3 5; do
    mpirun --mca coll_tuned_barrier_algorithm "$algorithm" ./app
done
mpirun --mca coll_tuned_bcast_algorithm "$1" ./app
