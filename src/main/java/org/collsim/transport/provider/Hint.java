package org.collsim.transport.provider;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.collsim.io.text.Words;
import org.collsim.transport.provider.Listing.Entry;

/** One condition on an entry. {@link Hints} builds them. */
public sealed interface Hint
        permits ProviderName,
                MrMode,
                ProviderFilter,
                Hint.EndpointType,
                Hint.Caps,
                Hint.Mode,
                Hint.SendOrder,
                Hint.CqData {

    /** The field of {@code fi_info} that a hint sets, or mtl/ofi's own filter on the result. */
    enum HintKind {
        PROVIDER,
        EP_TYPE,
        CAPS,
        MODE,
        MR_MODE,
        MSG_ORDER,
        CQ_DATA_SIZE,
        CONTEXT,
        FILTER;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    HintKind kind();

    /** The hint as a user would write it. */
    String value();

    /** Why the entry does not meet this hint, one of {@code all}. */
    Optional<String> objection(Entry entry, Hints all);

    /** An endpoint type, or none for {@code FI_EP_UNSPEC}. */
    record EndpointType(Set<String> wanted) implements Hint {
        @Override
        public HintKind kind() {
            return HintKind.EP_TYPE;
        }

        @Override
        public String value() {
            return FlagKind.join(wanted);
        }

        @Override
        public Optional<String> objection(Entry entry, Hints all) {
            boolean met = wanted.isEmpty() || wanted.contains(entry.endpointType());
            return met ? Optional.empty() : Optional.of("is not " + value());
        }
    }

    /** Capabilities that must all be offered. */
    record Caps(Set<String> wanted) implements Hint {
        /** ofi_rxm lists these only when they are asked for. */
        private static final Set<String> UNLISTED_BY_RXM = Set.of("FI_ATOMIC", "FI_SOURCE", "FI_DIRECTED_RECV");

        @Override
        public HintKind kind() {
            return HintKind.CAPS;
        }

        @Override
        public String value() {
            return FlagKind.join(wanted);
        }

        @Override
        public Optional<String> objection(Entry entry, Hints all) {
            boolean rxm = entry.provider().endsWith(";ofi_rxm");
            List<String> lacking = wanted.stream()
                    .filter(cap -> !entry.caps().contains(cap) && !(rxm && UNLISTED_BY_RXM.contains(cap)))
                    .toList();
            return lacking.isEmpty() ? Optional.empty() : Optional.of("lacks " + Words.list(lacking, "and"));
        }
    }

    /** The demands that the caller accepts. */
    record Mode(Set<String> accepted) implements Hint {
        @Override
        public HintKind kind() {
            return HintKind.MODE;
        }

        @Override
        public String value() {
            return FlagKind.join(accepted);
        }

        @Override
        public Optional<String> objection(Entry entry, Hints all) {
            return FlagKind.unaccepted(entry.mode(), accepted);
        }
    }

    /** Sends must arrive in order. */
    record SendOrder() implements Hint {
        @Override
        public HintKind kind() {
            return HintKind.MSG_ORDER;
        }

        @Override
        public String value() {
            return "FI_ORDER_SAS";
        }

        @Override
        public Optional<String> objection(Entry entry, Hints all) {
            return entry.ordersSends() ? Optional.empty() : Optional.of("lacks " + value());
        }
    }

    /** The least completion data that a message must be able to carry. */
    record CqData(int bytes) implements Hint {
        @Override
        public HintKind kind() {
            return HintKind.CQ_DATA_SIZE;
        }

        @Override
        public String value() {
            return Integer.toString(bytes);
        }

        @Override
        public Optional<String> objection(Entry entry, Hints all) {
            long offered = entry.cqDataBytes().orElse(bytes);
            return offered >= bytes ? Optional.empty() : Optional.of("carries " + offered + " bytes, not " + bytes);
        }
    }
}
