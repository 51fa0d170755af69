package org.collsim.report.html;

/** @param anchor the id of what it links to; empty for plain text */
record Phrase(String text, String anchor) {
    static Phrase plain(String text) {
        return new Phrase(text, "");
    }
}
