package org.collsim.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.collsim.mca.Parameters;
import org.collsim.release.Release;
import org.collsim.transport.Route.Peer;
import org.collsim.transport.Transports.InitFailure;
import org.collsim.transport.Transports.InitFailure.InitCause;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransportsTest {
    static Transports transports(String version, Site site, String... settings) {
        Parameters parameters = Parameters.none(Release.of(version));
        for (String setting : settings) {
            parameters = parameters.with(setting.split("=", 2)[0], setting.split("=", 2)[1]);
        }
        return Transports.of(parameters, site);
    }

    static Transports transports(String version, String... settings) {
        return transports(version, Site.ASSUMED, settings);
    }

    @ParameterizedTest
    @CsvSource({"3.1.4, 968, 4040, 65480", "4.1.6, 968, 4040, 65480", "5.0.11, 944, 4016, 65456"})
    void theEagerPayloadIsTheLimitLessTheHeader(String version, long self, long sameNode, long otherNode) {
        assertThat(transports(version).routes())
                .extracting(route -> route.limits().orElseThrow().eagerPayloadBytes())
                .containsExactly(self, sameNode, otherNode);
    }

    @Test
    void vaderIsAnAliasInParameterNamesFromFive() {
        assertThat(transports("5.0.11", "btl_vader_eager_limit=8k").eagerPayloadBytes(Peer.SAME_NODE))
                .hasValue(8112);
        assertThat(transports("4.1.6", "btl_sm_eager_limit=8k").eagerPayloadBytes(Peer.SAME_NODE))
                .hasValue(4040);
    }

    @Test
    void exclusivityDecidesAndEqualsShare() {
        assertThat(route(transports("5.0.11"), Peer.SAME_NODE).losers())
                .contains(new Route.Loser("tcp", "has exclusivity 100, below 65536"));
        assertThat(route(transports("4.1.6", "btl_tcp_exclusivity=70000"), Peer.SAME_NODE)
                        .label())
                .isEqualTo("tcp");

        Route shared = route(transports("4.1.6", "btl_tcp_exclusivity=65536"), Peer.SAME_NODE);
        assertThat(shared.label()).isEqualTo("vader+tcp");
        assertThat(shared.limits().orElseThrow().eagerPayloadBytes()).isEqualTo(4040);
    }

    @Test
    void aNamedNetworkIsAssumedPresentUnlessTheSiteSaysOtherwise() {
        Transports assumed = transports("4.0.5", "btl=self,openib");
        assertThat(assumed.failure()).isEmpty();
        assertThat(assumed.eagerPayloadBytes(Peer.OTHER_NODE)).hasValue(12232);
        assertThat(assumed.notes()).anyMatch(note -> note.contains("assumed to be built"));

        assertThat(transports("4.0.5", Site.ASSUMED.withDevices(List.of()), "btl=self,openib")
                        .failure())
                .map(InitFailure::kind)
                .contains(InitCause.UNREACHABLE);
        assertThat(route(transports("4.1.6", Site.ASSUMED.withDevices(List.of("openib"))), Peer.OTHER_NODE)
                        .label())
                .isEqualTo("openib");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            4.1.6  | btl=sm,nosuch          | NOT_FOUND             | take it out
            4.1.6  | btl=self,vadr          | NOT_FOUND             | did you mean vader?
            4.1.6  | btl=self, tcp          | NOT_FOUND             | spaces
            3.1.4  | btl=self,sm            | SM_REMOVED            | write vader
            5.0.11 | btl=self,openib        | NOT_FOUND             | take it out
            5.0.11 | btl=tcp                | UNREACHABLE           | add self
            5.0.11 | btl=^vader,tcp         | UNREACHABLE           | do not exclude sm
            5.0.11 | btl_tcp_eager_limit=79 | EAGER_LIMIT_TOO_SMALL | at least 80
            5.0.11 | pml=ob1,^ucx           | BAD_NEGATION          | one ^
            5.0.11 | pml=obl                | NOT_FOUND             | did you mean ob1?
            5.0.11 | pml=^ob1,cm,ucx        | NO_PML                | allow ob1
            """)
    void aFailureHasARemedy(String version, String setting, InitCause kind, String remedy) {
        InitFailure failure = transports(version, setting).failure().orElseThrow();
        assertThat(failure.kind()).isEqualTo(kind);
        assertThat(failure.remedy()).contains(remedy);
    }

    @Test
    void onlyAMissingSelfStopsJobsWithOneRankOnEachNode() {
        assertThat(transports("4.1.6", "btl=self").failure().orElseThrow().onlyWithSharedNode())
                .isTrue();
        assertThat(transports("4.1.6", "btl=tcp").failure().orElseThrow().onlyWithSharedNode())
                .isFalse();
    }

    @Test
    void anotherPmlMakesBtlIrrelevantButTheListIsStillRead() {
        Transports ucx = transports("5.0.11", "pml=ucx", "btl=tcp");
        assertThat(ucx.failure()).isEmpty();
        assertThat(ucx.eagerPayloadBytes(Peer.OTHER_NODE)).isEmpty();
        assertThat(ucx.notes()).singleElement().asString().contains("irrelevant");
        assertThat(transports("5.0.11", "pml=ucx", "btl=nosuch").failure()).isPresent();

        assertThat(transports("5.0.11").notes()).singleElement().asString().contains("ucx or cm");
        assertThat(transports("5.0.11", "pml=ob1").notes()).isEmpty();
        assertThat(transports("5.0.11", "pml_ob1_priority=60").notes()).isEmpty();
    }

    private static Route route(Transports transports, Peer peer) {
        return transports.route(peer).orElseThrow();
    }
}
