package org.collsim.testkit;

import static org.collsim.mpi.Collective.BARRIER;

import java.util.StringJoiner;
import java.util.TreeMap;
import org.collsim.datatype.TypeShape;
import org.collsim.io.text.Words;
import org.collsim.mca.Setting;
import org.collsim.mpi.Arguments;
import org.collsim.mpi.Call;
import org.collsim.rules.RuleFile;
import org.collsim.select.Configuration;

/** A call under a configuration. It prints as a rule file, with the rest in comments, so a report of a classic file can be saved as one. */
public record Job(Configuration configuration, Call call) {
    public Job(RuleFile file, Call call) {
        this(Configuration.of(file.release()).withRules(file), call);
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(
                configuration.rules().map(file -> file.text().toString()).orElse("# no rule file\n"));
        text.append(
                "# Open MPI " + configuration.release() + ": " + describe(call.placed(configuration.layout())) + "\n");
        for (Setting setting : configuration.parameters().settings()) {
            if (setting.source() != Setting.Source.IMPLIED) {
                text.append("# --mca " + setting.name() + " " + setting.value() + "\n");
            }
        }
        configuration
                .hanRules()
                .ifPresent(
                        file -> file.text().toString().lines().forEach(line -> text.append("# han: " + line + "\n")));
        return text.toString();
    }

    /** All that sets a call apart from a plain one. */
    static String describe(Call call) {
        StringJoiner parts = new StringJoiner(", ");
        parts.add(call.name() + " on " + Words.count(call.commSize(), "rank"));
        if (call.layout().isKnown()) {
            parts.add("layout " + call.layout());
        }
        if (call.root() != 0) {
            parts.add("root " + call.root());
        }
        if (call.collective() != BARRIER) {
            parts.add(describe(call.common()));
        }
        if (!call.counts().isEmpty()) {
            parts.add("counts " + call.counts());
        }
        if (!call.commutative()) {
            parts.add("not commutative");
        }
        new TreeMap<>(call.byRank()).forEach((rank, own) -> parts.add("but on rank " + rank + " " + describe(own)));
        return parts.toString();
    }

    private static String describe(Arguments own) {
        String sent = elements(own.sendCount(), own.sendTypeBytes(), own.sendShape());
        String received = elements(own.recvCount(), own.recvTypeBytes(), own.recvShape());
        return (sent.equals(received) ? sent : sent + " sent and " + received + " received")
                + (own.inPlace() ? " in place" : "");
    }

    private static String elements(int count, long typeBytes, TypeShape shape) {
        return count + " x "
                + (typeBytes == Arguments.NULL_POINTER
                        ? "a null type"
                        : shape.isContiguous() ? typeBytes + " B" : shape);
    }
}
