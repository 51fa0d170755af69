package org.collsim.site;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the scripts, ¶ is a line's end and @ stands for OMPI_MCA_. */
class LaunchesTest {
    @TempDir
    Path scratch;

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            export @a=1 @b=2¶srun x¶unset @a¶srun y                      => a=1 b=2 / b=2
            @a=1 mpirun x¶mpirun y --mca                                 => a=1 / none
            for v in 1 2 1; do mpirun --mca a $v x; done                 => a=1 / a=2
            export @a=1 @b=1; mpirun --mca a 2 -x @a=3 -gmca b 2 x       => a=3 b=2
            export @a=1 @b=1¶time env -u @a @c=3 timeout 9 mpiexec x     => b=1 c=3
            export @a=1; srun --export=NONE x; srun --export=ALL,@b=2 x  => none / a=1 b=2
            #SBATCH --export=ALL,@a=1¶srun x                             => a=1
            for c in a b; do export @${c}_x=$c; done; srun x             => a_x=a b_x=b
            set -a¶@a=1¶set +a¶@b=1¶srun x                               => a=1
            out=$(mpirun --mca a 1 x | tail -1)                          => a=1
            user@host:~$ mpirun -np 2 --prtemca z 1 --mca a 1 x -n 3     => a=1
            #!/bin/sh¶$MPIRUN -np 2 --mca a 1 x                          => a=1
            #!/bin/tcsh¶setenv @a 1¶set v = 2¶mpirun --mca b $v x        => a=1 b=2
            #!/bin/sh¶v=1¶sbatch <<EOF¶mpirun --mca a $v x¶EOF           => a=1
            #!/bin/sh¶echo "export @a=1" > e.sh; . e.sh; bash -c 'srun x' => a=1
            export @a=1¶which mpirun ¶echo mpirun --mca b 1¶mpirun --version => a=1
            mpirun --mca mca_base_env_list 'X;@a=1' x                    => a=1 mca_base_env_list=X;OMPI_MCA_a=1
            setenv("@a","1")¶setenv("@b", 2)¶prepend_path("PATH","/x")   => a=1 b=2
            #%Module¶setenv  @a  {^x,y}¶if {$z} {¶  setenv @b 1¶}        => a=^x,y
            PATH=/bin¶_=/usr/bin/mpirun¶@a=1                             => a=1
            """)
    void eachLaunchGetsItsOwnSettings(String script, String settings) throws IOException {
        assertThat(read(script).stream()
                        .map(launch -> launch.sources().parameters(Release.of("4.1")).chosen().stream()
                                .map(setting -> setting.name() + "=" + setting.value())
                                .sorted()
                                .reduce((first, second) -> first + " " + second)
                                .orElse("none"))
                        .collect(Collectors.joining(" / ")))
                .isEqualTo(settings);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            #SBATCH -N 4¶#SBATCH --ntasks-per-node=32¶srun x                => 128: 32 ranks a node
            #SBATCH --nodes=4 -n64 # ranks¶mpirun x                         => 64: one node
            #SBATCH -N 4¶#SBATCH -n 64 --exclusive¶mpirun -np $((SLURM_NTASKS / 2)) x   => 32: 16 ranks a node
            #SBATCH -N 4¶#SBATCH -n 64 --exclusive¶mpirun -np 8 --map-by node x         => 8: 2 ranks a node, mapped by node
            #SBATCH -N 4¶#SBATCH -n 64 --exclusive¶mpirun -np $1 x                      => 0: 16 ranks a node
            #SBATCH -N 4¶#SBATCH -n 64 --exclusive¶mpirun --map-by ppr:2:socket x       => 0: one node
            #SBATCH -N 4¶#SBATCH -n 64 --exclusive¶srun -N 2 -n 6 -m cyclic x           => 6: one node
            #SBATCH -N 4¶#SBATCH -n 64 --exclusive¶srun -n 8 x                          => 8: one node
            #SBATCH -N 4¶#SBATCH -n 64 --exclusive¶srun --ntasks-per-node 2 x           => 0: one node
            srun -N2 --ntasks-per-node=3 --mem=1G --gpus 1 x                => 6: 3 ranks a node
            #SBATCH -N 2-4¶##SBATCH -n 8¶true¶#SBATCH -n 8¶srun x           => 0: one node
            #SBATCH -N 1¶mpirun -n 12 x                                     => 12: 12 ranks a node
            #PBS -l select=2:ncpus=64:mpiprocs=16¶mpiexec x                 => 32: 16 ranks a node
            #PBS -l nodes=3:ppn=8,walltime=1:00¶mpirun -np $PBS_NP x        => 24: 8 ranks a node
            #BSUB -n 32¶#BSUB -R "span[ptile=8]"¶mpirun x                   => 32: 8 ranks a node
            mpirun -H a:4,b:4 x                                             => 8: 4 ranks a node
            mpirun -np 2 x : -np 3 y                                        => 5: one node
            for n in 2 8 4; do mpirun -N 2 --np=$n x; done; srun -n1 date   => 8: 2 ranks a node
            """)
    void ranksAndLayoutComeFromTheSchedulerAndTheLauncher(String script, String shape) throws IOException {
        assertThat(read(script))
                .map(launch -> launch.ranks() + ": " + launch.layout())
                .containsExactly(shape);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            module load gcc/12.2.0 openmpi/4.1.5                    => 4.1.5
            ml OpenMPI/4.0.5-GCC-10.2.0                             => 4.0.5
            module add mpi/openmpi/gcc-9.3.0/3.1.6                  => 3.1.6
            module load openmpi/gcc/4.1.2                           => 4.1.2
            module load openmpi/4.1.5; module swap openmpi/5.0.3    => 5.0.3
            export PATH=/opt/openmpi-4.1.1/bin:$PATH                => 4.1.1
            module load openmpi/4.1.5; module purge                 => none
            module load openmpi/gcc-4.8.5 compiler/4.1.5            => none
            """)
    void aModuleOrAPathNamesTheRelease(String script, String version) throws IOException {
        assertThat(read(script + "¶mpirun x").get(0).version().orElse("none")).isEqualTo(version);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            mpirun \\¶--mca coll_tuned_bcast_algorithm $1 x                  => UNKNOWN 2
            while read x; do export @coll=$x; done¶mpirun x                 => UNKNOWN 1
            mpirun --mca coll_tuned_dynamic_rules_filename /far/away x      => UNKNOWN 1
            mpirun --tune far.tune x                                        => UNKNOWN 1
            source far.sh¶mpirun $FLAGS x                                   => UNSEEN 2, UNSEEN 1
            eval `cat env.sh`¶mpirun x                                      => UNSEEN 1, UNSEEN 1
            export a=x¶while :; do a=$a$a; done                             => UNSEEN 2
            mpirun -x coll_tuned_priority=1 x                               => INEFFECTIVE 1
            #SBATCH --export=NONE¶export @coll=^han¶srun x                  => INEFFECTIVE 2
            ./run.sh¶mpirun --new-option x                                  => UNSEEN 2, UNSEEN 1
            @coll=^han¶mpirun x                                             => INEFFECTIVE 1
            export coll_tuned_priority=1¶mpirun x                           => INEFFECTIVE 1
            mpirun x --mca coll ^han                                        => INEFFECTIVE 1
            mpirun --mca coll ^han --mca coll ^han x                        => REFUSED 1
            mpirun -np $N $EXE¶. /etc/profile.d/modules.sh                  => none
            """)
    void nothingIsDroppedInSilence(String script, String caveats) throws IOException {
        assertThat(read(script).get(0).caveats(Configuration.of("4.1")).stream()
                        .map(caveat -> caveat.kind() + " " + caveat.line())
                        .reduce((first, second) -> first + ", " + second)
                        .orElse("none"))
                .isEqualTo(caveats);
    }

    private List<Launch> read(String script) throws IOException {
        Path file = Files.writeString(
                scratch.resolve("job"), script.replace('¶', '\n').replaceAll("@(?!host)", "OMPI_MCA_") + "\n");
        return Launches.read(Optional.empty(), List.of(file), List.of(), Map.of(), List.of(), "/home/user", List.of());
    }
}
