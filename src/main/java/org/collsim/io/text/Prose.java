package org.collsim.io.text;

import org.apache.commons.text.WordUtils;
/** Sentences for a terminal. Each result ends with a line break. */
public final class Prose {
  public static final int COLUMNS = 120;

  private Prose() {}

  public static String paragraph(String text) { return hanging("", text); }

  /** An entry of a list. */
  public static String item(String text) { return hanging("  - ", text); }

  /** The text after a label, with its further lines indented as far. */
  public static String hanging(String label, String text) {
    return label + WordUtils.wrap(Words.printable(text), COLUMNS - label.length(), "\n" + " ".repeat(label.length()), false) + "\n";
  }
}
