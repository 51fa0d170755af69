package org.collsim.report;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.collsim.catalogue.Choice;
import org.collsim.catalogue.HanChoice;
import org.collsim.io.text.Prose;
import org.collsim.mpi.Collective;
import org.collsim.plan.CampaignRound;
import org.collsim.plan.CampaignRound.PlannedRun;
import org.collsim.plan.Plan;

/** A round as JSON. */
public record CampaignData(
        String verdict,
        String ompi,
        int round,
        boolean done,
        BigDecimal nodeHours,
        BigDecimal laterNodeHours,
        List<LaunchData> launches) {

    /** The names are those of the columns of timings; {@code algorithm} is tuned's id, or a name such as han_simple. */
    public record LaunchData(
            Collective collective,
            Object algorithm,
            int fanout,
            long segmentSize,
            int maxRequests,
            int ranks,
            int nodes,
            long minBytes,
            long maxBytes,
            Map<String, String> parameters) {}

    public static CampaignData of(CampaignRound round) {
        return new CampaignData(
                Prose.sentence(round.summary()),
                round.plan().configuration().release().toString(),
                round.number(),
                round.launches().isEmpty(),
                CampaignRound.hours(round.nodeSeconds()),
                CampaignRound.hours(round.laterNodeSeconds()),
                round.launches().stream()
                        .map(launch -> of(round.plan(), launch))
                        .toList());
    }

    private static LaunchData of(Plan plan, PlannedRun launch) {
        Choice choice = launch.candidate().choice();
        HanChoice han = launch.candidate().han();
        String id = launch.candidate().id();
        return new LaunchData(
                launch.task().collective(),
                han == null ? Integer.valueOf(id) : id,
                choice == null ? 0 : choice.fanout(),
                han != null ? han.segmentBytes() : choice == null ? 0 : choice.segmentBytes(),
                choice == null ? 0 : choice.maxRequests(),
                launch.task().ranks(),
                launch.task().nodes(),
                launch.minBytes(),
                launch.maxBytes(),
                plan.parameters(launch));
    }
}
