package org.collsim.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import org.collsim.algorithm.Algorithm;
import org.collsim.algorithm.Invocation;
import org.collsim.algorithm.Rank;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.TunedAlgorithm;
import org.collsim.check.compare.Conversion;
import org.collsim.check.compare.Converter;
import org.collsim.check.compare.Diff;
import org.collsim.check.map.DecisionMap;
import org.collsim.check.map.Scope;
import org.collsim.check.upgrade.Upgrade;
import org.collsim.check.walk.Mapper;
import org.collsim.datatype.Datatype;
import org.collsim.datatype.TypedMessage;
import org.collsim.datatype.TypedMessage.Field;
import org.collsim.mpi.Call;
import org.collsim.mpi.Collective;
import org.collsim.mpi.Outcome;
import org.collsim.release.Release;
import org.collsim.report.html.Contents;
import org.collsim.report.html.HtmlReport;
import org.collsim.select.Configuration;
import org.collsim.select.Selector;
import org.collsim.sim.Execution;
import org.collsim.sim.machine.MachineFile;
import org.collsim.sim.verify.EagerLimits;
import org.collsim.sim.verify.Verdict;
import org.collsim.sim.verify.Verifier;
import org.junit.jupiter.api.Test;

/** The manual's Java blocks, which {@link DocsTest} looks for here. */
class JavaExamplesTest {
    @Test
    void comparing() {
        Configuration site = Configuration.of("4.1").withRules(Path.of("rules/examples/site.rules"));

        DecisionMap map = new Mapper(site).map(Collective.BCAST, Scope.ALL);
        Diff diff = Diff.between(site, site.withRelease(Release.of("5.0")));
        Upgrade upgrade = Upgrade.of(diff); // what breaks, what changes, and the setting that undoes it
        Conversion json = Converter.to(Release.of("6.0")).convert(site.rules().orElseThrow());

        assertThat(map.isTuned()).isTrue();
        assertThat(diff.after().release()).isEqualTo(Release.of("5.0"));
        assertThat(upgrade.keeping()).containsEntry("coll", "^han");
        assertThat(json.text()).startsWith("{").contains("rabenseifner");
    }

    @Test
    void datatypes() {
        TypedMessage message = Datatype.parse("vector(100,1,100,double)").times(3);
        byte[] buffer = new byte[(int) message.trueExtentBytes()];
        byte[] fragment = new byte[500];
        message.pack(buffer, 0, 1001, fragment); // packed bytes 1001 to 1500
        Field first = message.fieldAt(1001); // element 1, field 25

        assertThat(first).extracting(Field::element, Field::index).containsExactly(1L, 25L);
    }

    @Test
    void execution() {
        Algorithm ring = new Algorithm() {
            @Override
            public void run(Rank rank, Invocation call) {
                rank.copy(call.contribution(rank.id()), call.block(rank.id()));
                rank.repeat(
                        rank.size() - 1,
                        round -> rank.sendRecv(
                                rank.ahead(1), call.block(rank.behind(round)),
                                rank.behind(1), call.block(rank.behind(round + 1))));
            }

            @Override
            public long messages(Invocation call) {
                return call.size() * (call.size() - 1L);
            }
        };
        Execution execution = Execution.of(
                Selector.of(Configuration.of("5.0")),
                Call.of(Collective.ALLGATHER, 5, 3, 8),
                Choice.of(TunedAlgorithm.ALLGATHER_BRUCK),
                ring);

        Verdict verdict = Verifier.verify(execution, EagerLimits.RENDEZVOUS);

        assertThat(verdict.outcome()).isEqualTo(Outcome.OK);
        assertThat(verdict.messages()).isEqualTo(20);
    }

    @Test
    void report() throws IOException {
        Configuration configuration = Configuration.of("4.1").withRules(Path.of("rules/examples/site.rules"));
        StringWriter writer = new StringWriter();

        Contents contents = Contents.of(configuration).withMachine(MachineFile.find("infiniband"));
        HtmlReport.of(contents, fractionDone -> {}).write(writer);

        assertThat(writer.toString()).contains("site.rules", "infiniband");
    }
}
