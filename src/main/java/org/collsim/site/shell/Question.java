package org.collsim.site.shell;

/** A condition that only running the script would decide.
 *
 * @param text as the script has it
 * @param repeat counts the earlier times that the script came to it
 */
public record Question(String file, int line, String text, int repeat) {}
