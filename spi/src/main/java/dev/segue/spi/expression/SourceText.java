package dev.segue.spi.expression;

import dev.segue.spi.error.SegueException;

/**
 * The text being parsed, which makes the errors that point into it.
 *
 * @param kind what the text is, such as {@code expression}
 */
record SourceText(String kind, String text) {
  private static final int SHOWN_AROUND = 60;

  /** An error that shows the text around a position, and marks it. */
  SegueException error(int position, String problem) {
    int from = Math.max(0, position - SHOWN_AROUND);
    int to = Math.min(text.length(), position + SHOWN_AROUND);
    String before = (from > 0 ? "..." : "") + oneLine(text.substring(from, position));
    String after = oneLine(text.substring(position, to)) + (to < text.length() ? "..." : "");
    return new SegueException(
            "cannot read the " + kind + ", at character " + (position + 1) + ": " + problem)
        .withNote(before + after)
        .withNote(" ".repeat(before.codePointCount(0, before.length())) + "^");
  }

  /** An error for text that may be a piece of what its author wrote. */
  SegueException unbalanced(int position, String problem) {
    return error(position, problem)
        .withNote(
            "YAML cuts unquoted text at a comma inside [] or {}. If that happened here, put the "
                + kind
                + " in quotes.");
  }

  private static String oneLine(String piece) {
    return piece.replace('\n', ' ').replace('\r', ' ').replace('\t', ' ');
  }
}
