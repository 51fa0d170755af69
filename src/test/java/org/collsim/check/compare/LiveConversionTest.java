package org.collsim.check.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import org.collsim.check.compare.Conversion.Loss;
import org.collsim.check.map.Axis;
import org.collsim.check.map.Scope;
import org.collsim.datatype.RealInstall;
import org.collsim.mpi.Assumption;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.release.Release;
import org.collsim.rules.RuleFile;
import org.collsim.select.Configuration;
import org.collsim.select.Selection;
import org.collsim.select.Selector;
import org.collsim.testkit.Any;
import org.collsim.testkit.Flaw;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Given a converted file, the installed Open MPI selects what the source's release is modelled to. */
@Tag("live")
@EnabledIfEnvironmentVariable(named = "COLLSIM_OMPI_PREFIX", matches = ".+")
class LiveConversionTest {
    private static final int MAX_RANKS = 100;

    /** Older releases cannot be told sizes for the other two. */
    private static final List<Collective> COLLECTIVES =
            List.copyOf(EnumSet.complementOf(EnumSet.of(Collective.GATHER, Collective.SCATTER)));

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"1.4", "4.0", "6.0"})
    void selectsAsTheSourceDid(String version) throws IOException, InterruptedException {
        RealInstall install = new RealInstall(folder);
        String info =
                install.run("", RealInstall.tool("ompi_info"), "--version").out();
        Release target = Release.of(info.replaceFirst("(?s).*?(\\d+\\.\\d+\\.\\d+).*", "$1"));
        RuleFile source = Any.samples(
                        Any.ruleFile()
                                .on(version)
                                .about(COLLECTIVES)
                                .maxSections(8)
                                .with(Flaw.careless()),
                        20,
                        1)
                .stream()
                .max(Comparator.comparingLong(RuleFile::ruleCount))
                .orElseThrow();
        Conversion conversion = Converter.to(target)
                .assuming(EnumSet.allOf(Assumption.class))
                .withRanks(Scope.ALL.withMaxRanks(MAX_RANKS).ranks())
                .convert(source);
        Path converted = Files.writeString(folder.resolve("converted.rules"), conversion.text());

        Selector before = Selector.of(Configuration.of(source.release()).withRules(source));
        StringBuilder queries = new StringBuilder("collective\tcomm_size\tcount\ttype_size\tcommutative\n");
        List<String> expected = new ArrayList<>();
        for (Collective collective : COLLECTIVES) {
            for (Call drawn : Any.samples(
                    Any.call().of(collective).ordinary().ranks(2, MAX_RANKS).maxBytes(1 << 22), 100, 1)) {
                Call call = ConverterTest.usual(drawn);
                int ranks = call.commSize();
                long typeBytes = Axis.usualTypeBytes(collective);
                if (before.select(call) instanceof Selection.Tuned was
                        && was.choice().algorithm().existsIn(target)
                        && conversion.losses().stream()
                                .noneMatch(loss -> loss.collective() == collective
                                        && loss.cause() == Loss.Cause.UNSAFE_ON_TARGET)) {
                    String query =
                            collective + "\t" + ranks + "\t" + call.common().recvCount() + "\t" + typeBytes + "\t1";
                    queries.append(query).append('\n');
                    expected.add(query + "\t" + was.choice().algorithm().nameIn(target));
                }
            }
        }
        RealInstall.Run probe = install.decide(queries.toString(), converted);
        assertThat(probe.status()).as(probe.err()).isZero();
        assertThat(probe.out().lines().skip(1).map(line -> line.replaceFirst("(\t[^\t]*){4}$", "")))
                .hasSizeGreaterThan(400)
                .containsExactlyElementsOf(expected);
    }
}
