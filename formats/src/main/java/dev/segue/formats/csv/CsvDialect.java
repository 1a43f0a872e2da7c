package dev.segue.formats.csv;

import dev.segue.formats.text.Excerpts;
import dev.segue.formats.text.TextEncoding;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Property;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a job says about its CSV files. */
public record CsvDialect(
    @Property(
            "Whether a row names the columns. If none does, they match by position. Without it, one must, and it must not look like values.")
        @Nullable Boolean header,
    @Property(
            "What stands between fields, such as `';'` or `tab`. Without it, detected for each file.")
        @Nullable String separator,
    @Property(
            "The character around a field that holds a separator, or `none`. Without it, the double quote.")
        @Nullable String quote,
    @Property(
            "The character that makes a separator, a quote, a line break or itself plain text, such as a backslash.")
        @Nullable String escape,
    @Property("What a line that is passed over starts with, such as `'#'`.")
        @Nullable String comment,
    @Property("The decimal mark, `'.'` or `','`. Without it, detected for each file.")
        @Nullable String decimal,
    @Property("How many lines stand above the header. Without it, detected for each file.")
        @Nullable Integer skipLines,
    @Property(TextEncoding.OPTION) @Nullable String encoding,
    @Property(
            key = "nullValue",
            value =
                "The spellings of null. Without it, an unquoted empty field, and outside text columns also `NA`, `N/A`, `NULL` and `\\N`.")
        @Nullable List<String> nullValues,
    @Property(
            value = "Whether to remove the `'` that the `csv` sink puts before a formula.",
            orElse = "false")
        boolean escapeFormulas)
    implements Serializable {
  /** No option is given. */
  public static final CsvDialect DEFAULT =
      new CsvDialect(null, null, null, null, null, null, null, null, null, false);

  /** Stands for a quote or an escape that the files do not have. It equals no byte. */
  static final int NONE = 256;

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
    checkMark("quote", quote, separator);
    checkMark("escape", escape, separator);
    if (comment != null
        && (comment.isEmpty() || comment.contains("\n") || comment.contains("\r"))) {
      throw new SegueException(
          "`comment` must be what a line starts with, such as `'#'`, in quotes.");
    }
    if (decimal != null && !decimal.equals(".") && !decimal.equals(",")) {
      throw new SegueException(
          "`decimal` must be `'.'` or `','`, but is " + Excerpts.of(decimal) + ".");
    }
    if (skipLines != null && skipLines < 0) {
      throw new SegueException("`skipLines` must be 0 or more, but is " + skipLines + ".");
    }
    TextEncoding.named(encoding);
    nullValues = nullValues == null ? null : List.copyOf(nullValues);
  }

  static boolean isSeparator(String text) {
    return !text.isEmpty()
        && text.length() <= LONGEST_SEPARATOR
        && text.chars().noneMatch(character -> "\"\r\n".indexOf(character) >= 0);
  }

  boolean hasHeader() {
    return header == null || header;
  }

  int quoteByte() {
    return quote == null ? '"' : byteOf(quote);
  }

  /** A quote that escapes itself needs no escape. */
  int escapeByte() {
    return escape == null || byteOf(escape) == quoteByte() ? NONE : byteOf(escape);
  }

  @Nullable Charset charset() {
    return TextEncoding.named(encoding);
  }

  private static int byteOf(String mark) {
    return isNone(mark) ? NONE : mark.charAt(0);
  }

  /** Spark spells it as empty text, or as the character 0. */
  private static boolean isNone(String mark) {
    return mark.equalsIgnoreCase("none") || mark.isEmpty() || mark.equals("\0");
  }

  private static void checkMark(String option, @Nullable String mark, @Nullable String separator) {
    if (mark == null || isNone(mark)) {
      return;
    }
    if (mark.length() > 1
        || mark.charAt(0) <= ' '
        || mark.charAt(0) > '~'
        || (separator != null && separator.contains(mark))) {
      throw new SegueException(
          "`"
              + option
              + "` must be `none`, or one printable ASCII character that is not in the separator, but is "
              + Excerpts.of(mark)
              + ".");
    }
  }
}
