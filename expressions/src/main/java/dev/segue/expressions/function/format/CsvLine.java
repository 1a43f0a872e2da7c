package dev.segue.expressions.function.format;

import dev.segue.expressions.function.CallOptions;
import dev.segue.expressions.function.CallSite;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One line of CSV by Spark's rules. Unlike in a CSV file, a backslash escapes a quote by default.
 */
record CsvLine(String separator, char quote, char escape, String nullValue) {
  static CsvLine of(CallSite call, CallOptions options) {
    String separator = options.text("sep", options.text("delimiter", ",")).replace("\\t", "\t");
    String quote = options.text("quote", "\"");
    String escape = options.text("escape", "\\");
    if (separator.isEmpty() || quote.length() != 1 || escape.length() != 1) {
      throw call.error(
          "`sep` cannot be empty, and `quote` and `escape` must each be one character");
    }
    return new CsvLine(separator, quote.charAt(0), escape.charAt(0), options.text("nullValue", ""));
  }

  List<@Nullable String> split(String line) {
    List<@Nullable String> fields = new ArrayList<>();
    for (int start = 0; start <= line.length(); ) {
      StringBuilder unquoted = new StringBuilder();
      int closed =
          start < line.length() && line.charAt(start) == quote
              ? unquote(line, start + 1, unquoted)
              : start;
      int found = line.indexOf(separator, closed);
      int end = found < 0 ? line.length() : found;
      // A field that goes on after its closing quote is taken as it stands.
      String field =
          closed > start && line.substring(closed, end).isBlank()
              ? unquoted.toString()
              : line.substring(start, end);
      fields.add(start == end || field.equals(nullValue) ? null : field);
      start = end + separator.length();
    }
    return fields;
  }

  /** Gives the position after the closing quote. */
  private int unquote(String line, int start, StringBuilder into) {
    int position = start;
    while (position < line.length()) {
      char next = line.charAt(position++);
      if (next == escape
          && position < line.length()
          && (line.charAt(position) == quote || line.charAt(position) == escape)) {
        into.append(line.charAt(position++));
      } else if (next == quote) {
        break;
      } else {
        into.append(next);
      }
    }
    return position;
  }

  String spell(@Nullable String value) {
    if (value == null) {
      return nullValue;
    }
    String text = value.trim();
    if (!text.isEmpty()
        && !text.contains(separator)
        && text.chars().noneMatch(c -> c == quote || c == '\n' || c == '\r')) {
      return text;
    }
    StringBuilder quoted = new StringBuilder().append(quote);
    text.chars()
        .forEach(
            c ->
                quoted
                    .append(c == quote || c == escape ? String.valueOf(escape) : "")
                    .append((char) c));
    return quoted.append(quote).toString();
  }
}
