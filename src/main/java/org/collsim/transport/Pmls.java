package org.collsim.transport;

import static org.collsim.release.trait.TransportTrait.HAS_PML_UCX;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.collsim.io.text.Words;
import org.collsim.mca.Parameters;
import org.collsim.release.Release;
import org.collsim.transport.Transports.InitFailure;

/**
 * What the {@code pml} list leaves. Only ob1 sends through the {@code btl} transports.
 *
 * @param request the list
 * @param ob1Allowed whether ob1 is left
 * @param rivals the others that are left and would be preferred to it where they are usable
 * @param failure why the list stops the job
 */
record Pmls(Request request, boolean ob1Allowed, List<String> rivals, Optional<InitFailure> failure) {
    private static final int OB1_PRIORITY = 20;
    private static final int UCX_PRIORITY = 51;
    private static final int CM_PRIORITY = 25;

    /** Components of some releases or vendors' builds, which a list may name. They are not modelled further. */
    private static final List<String> RARE = List.of("yalla", "bfo", "csum", "dr", "ubcl");

    /** These wrap another pml and carry nothing themselves. */
    private static final List<String> WRAPPERS = List.of("v", "monitoring", "crcpw");

    static Pmls of(Parameters parameters) {
        Release release = parameters.release();
        Request request = Request.of("pml", parameters);
        boolean ob1 = request.list().allows("ob1");
        long toBeat = ob1 ? parameters.integer("pml_ob1_priority", OB1_PRIORITY) : Long.MIN_VALUE;
        List<String> known = new ArrayList<>(List.of("ob1", "cm"));
        List<String> rivals = new ArrayList<>();

        if (release.has(HAS_PML_UCX)
                && parameters.built("pml").map(names -> names.contains("ucx")).orElse(true)) {
            known.add("ucx");
            if (request.list().allows("ucx") && parameters.integer("pml_ucx_priority", UCX_PRIORITY) > toBeat) {
                rivals.add("ucx");
            }
        }
        if (request.list().allows("cm") && CM_PRIORITY > toBeat) {
            rivals.add("cm");
        }
        request.included().stream().filter(RARE::contains).distinct().forEach(rivals::add);
        Optional<InitFailure> failure = request.badNegation()
                .or(() -> request.included().stream()
                        .filter(name -> !known.contains(name) && !RARE.contains(name) && !WRAPPERS.contains(name))
                        .findFirst()
                        .map(name -> request.notFound(name, release, known)));
        if (failure.isEmpty() && !ob1 && rivals.isEmpty()) {
            failure = Optional.of(new InitFailure(
                    InitFailure.InitCause.NO_PML,
                    "pml",
                    request + " leaves no pml that carries messages",
                    "allow ob1"));
        }
        boolean ucxAnywhere = rivals.contains("ucx") && isAny(parameters, "tls") && isAny(parameters, "devices");
        return new Pmls(request, ob1 && !ucxAnywhere, ucxAnywhere ? List.of("ucx") : List.copyOf(rivals), failure);
    }

    /** With both set to any, UCX needs no particular network to outrank ob1. */
    private static boolean isAny(Parameters parameters, String what) {
        return parameters.text("pml_ucx_" + what).equals("any")
                || parameters.text("opal_common_ucx_" + what).equals("any");
    }

    String label() {
        return failure.isPresent() ? "none" : ob1Allowed ? "ob1" : Words.list(rivals, "or");
    }

    List<String> notes() {
        if (failure.isPresent() || rivals.isEmpty()) {
            return List.of();
        }
        String others = Words.list(rivals, "or");
        return List.of(
                ob1Allowed
                        ? "where pml " + others
                                + " is usable it outranks ob1 and btl is irrelevant; pml=ob1 rules that out"
                        : (request.list().allows("ob1") ? "" : "with " + request + ", ") + others
                                + " carries the messages and btl is irrelevant to them");
    }
}
