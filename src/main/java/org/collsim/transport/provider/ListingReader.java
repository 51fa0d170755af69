package org.collsim.transport.provider;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;
import org.collsim.io.InputException;
import org.collsim.transport.provider.Listing.Entry;

/** Reads {@code fi_info -v}. Sections are known by their names and not by indentation, which mail often loses. */
final class ListingReader {
    private static final Pattern QUOTE_MARKS = Pattern.compile("^[>\\p{Z}]*+");
    private static final String RECORD = "fi_info";
    private static final String PROVIDER = "fi_fabric_attr.prov_name";

    private record ListedValue(int line, String text) {}

    private final String name;
    private final Iterator<String> lines;
    private final List<Entry> entries = new ArrayList<>();
    private final Map<String, ListedValue> fields = new HashMap<>();
    private final Map<String, Set<String>> flagLists = new HashMap<>();
    private String section = RECORD;
    private int recordLine;
    private int line;

    ListingReader(String name, String text) {
        this.name = name;
        lines = text.lines().iterator();
    }

    List<Entry> read() {
        while (lines.hasNext()) {
            readLine(next());
        }
        if (recordLine == 0) {
            throw InputException.at(name, 1, "no 'fi_info:' record; save the output of fi_info -v, with the -v");
        }
        finishRecord();
        return entries;
    }

    /** The next line, without the marks of a quoted mail. */
    private String next() {
        line++;
        return QUOTE_MARKS.matcher(lines.next()).replaceFirst("").strip();
    }

    private void readLine(String text) {
        int colon = text.indexOf(':');
        String key = text.substring(0, Math.max(0, colon)).strip().toLowerCase(Locale.ROOT);
        String value = text.substring(colon + 1).strip();
        if (key.equals(RECORD) && value.isEmpty()) {
            if (recordLine > 0) {
                finishRecord();
            }
            recordLine = line;
            section = RECORD;
        } else if (recordLine == 0 || text.isEmpty()) {
            return;
        } else if (colon < 0) {
            if (!fields.containsKey(PROVIDER)) {
                throw InputException.at(name, line, "expected 'name: value' inside the record of line " + recordLine);
            }
        } else if (key.endsWith("_attr") && value.isEmpty()) {
            section = key;
        } else if (!key.startsWith("libfabric")) {
            ListedValue field = new ListedValue(line, value.startsWith("[") ? wholeList(value) : value);
            if (fields.put(section + "." + key, field) != null && key.matches("caps|type|prov_name")) {
                throw InputException.at(name, field.line(), key + " is given twice; is a 'fi_info:' line missing?");
            }
        }
    }

    /** Joins the lines of a list that was wrapped. */
    private String wholeList(String start) {
        int firstLine = line;
        StringBuilder list = new StringBuilder(start);
        String last = start;
        while (last.indexOf(']') < 0) {
            last = lines.hasNext() ? next() : ":";
            if (last.indexOf(':') >= 0) {
                throw InputException.at(name, firstLine, "this list has no closing ']'");
            }
            list.append(' ').append(last);
        }
        return list.toString();
    }

    private void finishRecord() {
        required("fi_info.caps");
        ListedValue type = required("fi_ep_attr.type");
        if (!type.text().toUpperCase(Locale.ROOT).startsWith("FI_EP_")) {
            throw InputException.at(name, type.line(), "expected an endpoint type such as FI_EP_RDM");
        }
        entries.add(new Entry(
                recordLine,
                required(PROVIDER).text(),
                type.text().toUpperCase(Locale.ROOT),
                text("fi_domain_attr.name"),
                flags("fi_info.caps"),
                flags("fi_info.mode"),
                flags("fi_domain_attr.mr_mode"),
                ordersSends("fi_tx_attr.msg_order") && ordersSends("fi_rx_attr.msg_order"),
                number("fi_domain_attr.cq_data_size"),
                isShared("fi_ep_attr.tx_ctx_cnt") || isShared("fi_ep_attr.rx_ctx_cnt")));
        fields.clear();
    }

    private ListedValue required(String path) {
        ListedValue value = fields.get(path);
        if (value == null || value.text().isEmpty()) {
            throw InputException.at(name, recordLine, "this record has no " + path + "; was the listing cut short?");
        }
        return value;
    }

    private String text(String path) {
        ListedValue value = fields.get(path);
        return value == null ? "" : value.text();
    }

    private Set<String> flags(String path) {
        // Most records repeat the lists of the one before.
        Set<String> flags = flagLists.computeIfAbsent(text(path), FlagKind::split);
        for (String flag : flags) {
            if (!flag.startsWith("FI_") && !flag.startsWith("OFI_")) {
                throw InputException.at(name, required(path).line(), "expected flags that begin with FI_, not " + flag);
            }
        }
        return flags;
    }

    private boolean ordersSends(String path) {
        return !fields.containsKey(path) || flags(path).contains("FI_ORDER_SAS");
    }

    /** Older versions print the constant as a number. */
    private boolean isShared(String path) {
        return Set.of("FI_SHARED_CONTEXT", "-1", "18446744073709551615")
                .contains(text(path).toUpperCase(Locale.ROOT));
    }

    private OptionalLong number(String path) {
        ListedValue value = fields.get(path);
        try {
            return value == null ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(value.text()));
        } catch (NumberFormatException e) {
            throw InputException.at(name, required(path).line(), "expected a whole number for " + path);
        }
    }
}
