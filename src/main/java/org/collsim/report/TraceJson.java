package org.collsim.report;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.collsim.algorithm.Program;
import org.collsim.catalogue.Routine;
import org.collsim.io.Json;
import org.collsim.release.Release;
import org.collsim.select.Configuration;
import org.collsim.select.Prognosis;
import org.collsim.sim.Execution;
import org.collsim.sim.verify.Problem;
import org.collsim.sim.verify.Transcript;
import org.collsim.sim.verify.Verdict;

/** A traced call for programs: the verdict, and every operation of every rank. */
public final class TraceJson {
    private TraceJson() {}

    public static void write(
            Writer out, Configuration configuration, Execution execution, Verdict verdict, Transcript transcript)
            throws IOException {
        Json.write(out, json -> {
            json.writeStartObject();
            json.writeStringField("ompi", execution.release().toString());
            json.writeStringField("evidence", TraceText.evidence(execution.release()));
            json.writeStringField("collective", execution.call().collective().toString());
            json.writeNumberField("comm_size", execution.size());
            writeAlgorithms(json, execution, execution.call().root());
            json.writeStringField("outcome", verdict.outcome().toString());
            Json.strings(json, "outcomes", verdict.foreseen().isEmpty() ? verdict.outcomes() : verdict.foreseen());
            FaultJson.write(json, execution.release(), execution.prognosis());
            json.writeStringField("ignored", configuration.whyIgnored().orElse(null));
            json.writeNumberField("messages", verdict.messages());
            json.writeNumberField("bytes", verdict.bytes());
            json.writeNumberField("stray_messages", verdict.strayMessages());
            json.writeArrayFieldStart("problems");
            for (Problem problem : verdict.problems()) {
                write(json, problem);
            }
            json.writeEndArray();
            json.writeArrayFieldStart("ranks");
            for (int rank = 0; rank < execution.size(); rank++) {
                json.writeStartObject();
                json.writeNumberField("rank", rank);
                writeAlgorithms(json, execution, rank);
                json.writeStringField("outcome", verdict.byRank().get(rank).toString());
                write(json, transcript.posts(rank));
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeEndObject();
        });
    }

    private static void writeAlgorithms(JsonGenerator json, Execution execution, int rank) throws IOException {
        Prognosis.Part part = execution.prognosis().part(rank);
        Release release = execution.release();
        json.writeStringField(
                "selected",
                part.selected().map(choice -> choice.nameIn(release)).orElse(null));
        json.writeStringField(
                "executed",
                part.running()
                        .filter(each -> each != Routine.Self.COPY)
                        .map(each -> each.nameIn(release))
                        .orElse(null));
    }

    private static void write(JsonGenerator json, List<Transcript.Post> posts) throws IOException {
        json.writeArrayFieldStart("operations");
        for (Transcript.Post post : posts) {
            json.writeStartObject();
            json.writeStringField("kind", post.kindName());
            writePeer(json, post.peer());
            json.writeNumberField("bytes", post.bytes());
            if (post.isSend()) {
                json.writeNumberField("round", post.round());
            }
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void write(JsonGenerator json, Problem problem) throws IOException {
        json.writeStartObject();
        json.writeNumberField("rank", problem.rank());
        json.writeStringField("message", problem.toString());
        if (problem instanceof Problem.WrongData wrong) {
            json.writeNumberField("offset", wrong.offset());
            json.writeNumberField("bytes", wrong.bytes());
        } else if (problem instanceof Problem.Deadlock deadlock) {
            json.writeBooleanField("cycle", deadlock.cycle());
            json.writeArrayFieldStart("waits");
            for (Problem.Wait wait : deadlock.waits()) {
                json.writeStartObject();
                json.writeNumberField("rank", wait.rank());
                json.writeStringField("kind", wait.sending() ? "send" : "recv");
                writePeer(json, wait.peer());
                json.writeNumberField("bytes", wait.bytes());
                json.writeEndObject();
            }
            json.writeEndArray();
        }
        json.writeEndObject();
    }

    private static void writePeer(JsonGenerator json, int peer) throws IOException {
        if (peer == Program.ANY_SOURCE) {
            json.writeStringField("peer", "any");
        } else {
            json.writeNumberField("peer", peer);
        }
    }
}
