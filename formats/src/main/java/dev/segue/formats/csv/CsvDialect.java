package dev.segue.formats.csv;

import dev.segue.formats.text.Excerpts;
import dev.segue.spi.error.SegueException;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a job says about its CSV files. What is null is detected for each file.
 *
 * @param header whether a row names the columns; without one they match by position
 * @param separator what stands between fields; {@code \t} and {@code tab} mean a tab
 * @param decimal the decimal mark, a point or a comma
 * @param skipLines how many lines stand above the header
 * @param nullValues the spellings of null besides an empty field; null for the usual ones, outside
 *     text columns
 * @param escapeFormulas whether to remove the apostrophe that the CSV sink puts before a formula
 */
public record CsvDialect(
    boolean header,
    @Nullable String separator,
    @Nullable String decimal,
    @Nullable Integer skipLines,
    @Nullable String encoding,
    @Nullable List<String> nullValues,
    boolean escapeFormulas)
    implements Serializable {
  /** A header, and everything else detected. */
  public static final CsvDialect DEFAULT =
      new CsvDialect(true, null, null, null, null, null, false);

  private static final int LONGEST_SEPARATOR = 8;

  /** Throws if an option is not valid. */
  public CsvDialect {
    separator = "\\t".equals(separator) || "tab".equalsIgnoreCase(separator) ? "\t" : separator;
    if (separator != null && !isSeparator(separator)) {
      throw new SegueException(
          "`separator` must be 1 to "
              + LONGEST_SEPARATOR
              + " characters without a double quote or a line break, such as `';'` or `tab`, but is "
              + Excerpts.of(separator)
              + ".");
    }
    if (decimal != null && !decimal.equals(".") && !decimal.equals(",")) {
      throw new SegueException(
          "`decimal` must be `'.'` or `','`, but is " + Excerpts.of(decimal) + ".");
    }
    if (skipLines != null && skipLines < 0) {
      throw new SegueException("`skipLines` must be 0 or more, but is " + skipLines + ".");
    }
    charset(encoding);
    nullValues = nullValues == null ? null : List.copyOf(nullValues);
  }

  static boolean isSeparator(String text) {
    return !text.isEmpty()
        && text.length() <= LONGEST_SEPARATOR
        && text.chars().noneMatch(character -> "\"\r\n".indexOf(character) >= 0);
  }

  @Nullable Charset charset() {
    return charset(encoding);
  }

  private static @Nullable Charset charset(@Nullable String name) {
    try {
      return name == null ? null : Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new SegueException(
          "`encoding`: there is no encoding `"
              + name
              + "`. Write one such as `UTF-8`, `UTF-16`, `windows-1252` or `Shift_JIS`.",
          e);
    }
  }
}
