package dev.segue.spi.expression;

import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The text being parsed, which makes the errors that point into it.
 *
 * @param kind what the text is, such as {@code expression}
 * @param firstLine where a query starts; null for a text that is shown as one line
 * @param lineBreaks their positions in a query, so that each of thousands of items finds its line
 *     at once
 */
public record SourceText(
    String kind, String text, @Nullable Location firstLine, List<Integer> lineBreaks) {
  private static final int SHOWN_AROUND = 60;

  public static SourceText ofQuery(String text, Location firstLine) {
    return new SourceText(
        "sql",
        text,
        firstLine,
        IntStream.range(0, text.length()).filter(at -> text.charAt(at) == '\n').boxed().toList());
  }

  /** The line of the job file on which a position is. */
  public Location locate(int position) {
    return firstLine == null || !firstLine.isKnown()
        ? Location.NOWHERE
        : new Location(firstLine.file(), firstLine.line() + linesBefore(position));
  }

  /** An error that shows the text around a position, and marks it. */
  public SegueException error(int position, String problem) {
    if (firstLine == null) {
      return marked(
          "cannot read the " + kind + ", at character " + (position + 1) + ": " + problem,
          0,
          position,
          text.length());
    }
    // The end of the text is shown on its last line that has any.
    int at = Math.min(position, text.stripTrailing().length());
    int end = text.indexOf('\n', at);
    String subject = firstLine.isKnown() ? kind : kind + ", line " + (linesBefore(at) + 1);
    return marked(
            subject + ": " + problem,
            text.lastIndexOf('\n', at - 1) + 1,
            at,
            end < 0 ? text.length() : end)
        .at(locate(at));
  }

  /** An error for text that may be a piece of what its author wrote. */
  SegueException unbalanced(int position, String problem) {
    return firstLine != null
        ? error(position, problem)
        : error(position, problem)
            .withNote(
                "YAML cuts unquoted text at a comma inside [] or {}. If that happened here, put the "
                    + kind
                    + " in quotes.");
  }

  private SegueException marked(String message, int start, int position, int end) {
    int from = Math.max(start, position - SHOWN_AROUND);
    int to = Math.min(end, position + SHOWN_AROUND);
    String before = (from > start ? "..." : "") + oneLine(text.substring(from, position));
    String after = oneLine(text.substring(position, to)) + (to < end ? "..." : "");
    return new SegueException(message)
        .withNote(before + after)
        .withNote(" ".repeat(before.codePointCount(0, before.length())) + "^");
  }

  private int linesBefore(int position) {
    int found = Collections.binarySearch(lineBreaks, position);
    return found < 0 ? -found - 1 : found;
  }

  private static String oneLine(String piece) {
    return piece.replace('\n', ' ').replace('\r', ' ').replace('\t', ' ');
  }
}
