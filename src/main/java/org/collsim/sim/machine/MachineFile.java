package org.collsim.sim.machine;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.collsim.io.InputException;
import org.collsim.io.files.InputFiles;
import org.collsim.io.text.Json;
import org.collsim.io.text.Templates;
import org.collsim.io.text.Words;
import org.collsim.mpi.Collective;
import org.collsim.sim.machine.Link.Piece;
import org.collsim.sim.machine.Machine.Compute;
import org.collsim.sim.machine.Machine.Contention;
import org.collsim.sim.machine.Machine.Correction;
import org.collsim.sim.machine.Machine.Mapping;
import org.collsim.sim.machine.Machine.Skew;

/** Reads and writes machine files, and holds the illustrative ones that ship with collsim. */
public final class MachineFile {
    /** The names of the shipped machines; the first is the default. */
    public static final List<String> SHIPPED = List.of("infiniband", "ethernet", "workstation");

    private static final int VERSION = 2;

    private MachineFile() {}

    /** The machine that is used when none is named. */
    public static Machine standard() {
        return shipped(SHIPPED.getFirst());
    }

    /** What a user means by {@code --machine}: a file, or else a shipped machine's name. */
    public static Machine find(String fileOrName) {
        Path file = Path.of(fileOrName);
        if (SHIPPED.contains(fileOrName) && !Files.isRegularFile(file)) {
            return shipped(fileOrName);
        }
        if (!Files.exists(file)) {
            throw new InputException(
                    fileOrName + ": no such file; the built-in machines are " + Words.list(SHIPPED, "and"));
        }
        return read(file);
    }

    public static Machine read(Path file) {
        return parse(file.toString(), InputFiles.text(file));
    }

    /** Reads a machine from text; {@code file} names it in errors, and is its name if it gives none. */
    public static Machine parse(String file, String text) {
        JsonObject json = JsonObject.parse(file, text);
        if (json.has("version") && (json.whole("version") < 1 || json.whole("version") > VERSION)) {
            throw json.error(
                    "version", "is " + json.whole("version") + ", but this collsim reads only 1 to " + VERSION);
        }
        json.allowOnly(
                "version",
                "name",
                "source",
                "ranks_per_node",
                "map_by",
                "within_node",
                "between_nodes",
                "compute",
                "contention",
                "start_skew",
                "corrections");
        if (!json.has("version")) {
            throw json.error("version", "is missing from the machine; it should be " + VERSION);
        }
        return json.build(() -> new Machine(
                json.has("name") ? json.text("name") : file,
                json.has("source") ? json.text("source") : "source not stated",
                json.integer("ranks_per_node"),
                json.has("map_by") ? mapping(json) : Mapping.CORE,
                link(json.object("within_node")),
                link(json.object("between_nodes")),
                compute(json.object("compute")),
                json.has("contention") ? contention(json.object("contention")) : Contention.NONE,
                json.has("start_skew") ? skew(json.object("start_skew")) : Skew.NONE,
                json.has("corrections") ? json.objects("corrections", MachineFile::correction) : List.of()));
    }

    private static Machine shipped(String name) {
        return parse(name, Templates.text(MachineFile.class, name + ".json"));
    }

    private static Mapping mapping(JsonObject json) {
        for (Mapping mapping : Mapping.values()) {
            if (mapping.name().equalsIgnoreCase(json.text("map_by"))) {
                return mapping;
            }
        }
        throw json.error("map_by", "must be \"core\" or \"node\"");
    }

    private static Link link(JsonObject json) {
        json.allowOnly(
                "eager_limit_bytes", "blocking_eager_limit_bytes", "shared_gap_ns", "shared_ns_per_byte", "pieces");
        List<Piece> pieces = json.objects("pieces", MachineFile::piece);
        return json.build(() -> new Link(
                json.whole("eager_limit_bytes"),
                json.wholeOrZero("blocking_eager_limit_bytes"),
                json.numberOrZero("shared_gap_ns"),
                json.number("shared_ns_per_byte"),
                pieces));
    }

    private static Piece piece(JsonObject json) {
        json.allowOnly("from_bytes", "latency_ns", "overhead_ns", "gap_ns", "ns_per_byte", "overhead_ns_per_byte");
        return json.build(() -> new Piece(
                json.whole("from_bytes"),
                json.number("latency_ns"),
                json.number("overhead_ns"),
                json.number("gap_ns"),
                json.number("ns_per_byte"),
                json.numberOrZero("overhead_ns_per_byte")));
    }

    private static Compute compute(JsonObject json) {
        json.allowOnly("call_ns", "reduce_ns_per_byte", "copy_ns_per_byte", "datatype_ns", "datatype_ns_per_block");
        return json.build(() -> new Compute(
                json.numberOrZero("call_ns"),
                json.number("reduce_ns_per_byte"),
                json.number("copy_ns_per_byte"),
                json.numberOrZero("datatype_ns"),
                json.numberOrZero("datatype_ns_per_block")));
    }

    private static Contention contention(JsonObject json) {
        json.allowOnly(
                "queue_ns", "queue_ns_per_byte", "buffer_ns_per_byte", "cache_bytes", "nic_slowdown", "nic_flows");
        return json.build(() -> new Contention(
                json.numberOrZero("queue_ns"),
                json.numberOrZero("queue_ns_per_byte"),
                json.numberOrZero("buffer_ns_per_byte"),
                json.numberOrZero("cache_bytes"),
                json.numberOrZero("nic_slowdown"),
                json.numberOrZero("nic_flows")));
    }

    private static Skew skew(JsonObject json) {
        json.allowOnly("max_ns", "seed");
        return json.build(() -> new Skew(json.whole("max_ns"), json.wholeOrZero("seed")));
    }

    private static Correction correction(JsonObject json) {
        json.allowOnly("collective", "algorithm", "from_ranks", "from_bytes", "factor");
        String name = json.text("collective");
        return json.build(() -> new Correction(
                Collective.find(name)
                        .orElseThrow(() -> json.error("collective", "is none of tuned's: " + Words.printable(name))),
                json.integer("algorithm"),
                json.has("from_ranks") ? json.integer("from_ranks") : 0,
                json.wholeOrZero("from_bytes"),
                json.number("factor")));
    }

    /** Writes a file that reads back as an equal machine. */
    public static void write(Machine machine, Writer out) throws IOException {
        record FileHead(int version, String name, String source, int ranksPerNode, Mapping mapBy) {}
        record MachineEntry(
                FileHead headFields,
                Link withinNode,
                Link betweenNodes,
                Compute compute,
                Contention contention,
                Skew startSkew,
                List<Correction> corrections) {}
        FileHead head =
                new FileHead(VERSION, machine.name(), machine.source(), machine.ranksPerNode(), machine.mapping());
        Json.write(
                out,
                new MachineEntry(
                        head,
                        machine.withinNode(),
                        machine.betweenNodes(),
                        machine.compute(),
                        machine.contention(),
                        machine.skew(),
                        machine.corrections()),
                name -> name.replace("nanos", "ns"));
    }
}
