package dev.segue.formats.time;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Respells the times that have only one meaning, but that a cast does not take: the other forms of
 * ISO 8601 and RFC 3339, and dates that start with the year.
 */
final class IsoTimes {
  private static final int LONGEST = 100;

  private static final Pattern TIME =
      Pattern.compile(
          """
          (?<date> \\d{4} (?: ([-/.])\\d\\d?\\2\\d\\d? | \\d{4} | -\\d{3} | -W\\d\\d-\\d ) )
          (?: (?:[Tt]|\\x20+) (?<hour>\\d\\d|\\d(?=:))
              (?: :?(?<minute>\\d\\d) (?: :?(?<second>\\d\\d) (?:[.,](?<fraction>\\d+))? )? )?
              \\x20* (?<zone> z | [-+A-Z][-+:/\\w]* )?
              (?: \\[ (?<region>[-+:/\\w]+) \\] )?
          )?""",
          Pattern.COMMENTS);

  private IsoTimes() {}

  /** The same time as a cast takes it, or nothing. */
  static byte[] respell(byte[] bytes, int start, int length) {
    Matcher time =
        TIME.matcher(length > LONGEST ? "" : new String(bytes, start, length, UTF_8).strip());
    return (time.matches() ? respell(time) : "").getBytes(UTF_8);
  }

  private static String respell(Matcher time) {
    try {
      LocalDate date = dateOf(time.group("date"));
      if (time.group("hour") == null) {
        return date.toString();
      }
      String rest =
          ":"
              + requireNonNullElse(time.group("minute"), "00")
              + ":"
              + requireNonNullElse(time.group("second"), "00")
              + "."
              + requireNonNullElse(time.group("fraction"), "0");
      // An offset says more than the region after it, whose clocks show some hours twice.
      String zone =
          requireNonNullElse(time.group("zone"), requireNonNullElse(time.group("region"), ""));
      boolean endsDay = time.group("hour").equals("24") && rest.matches("[:.0]+");
      return (endsDay ? date.plusDays(1) + "T00" : date + "T" + time.group("hour"))
          + rest
          + (zone.equals("z") ? "Z" : zone);
    } catch (DateTimeException noSuchDay) {
      return "";
    }
  }

  private static LocalDate dateOf(String text) {
    String[] parts = text.split("[-/.]", -1);
    if (parts.length == 1) {
      return LocalDate.parse(text, DateTimeFormatter.BASIC_ISO_DATE);
    } else if (parts.length == 2) {
      return LocalDate.parse(text, DateTimeFormatter.ISO_ORDINAL_DATE);
    } else if (parts[1].startsWith("W")) {
      return LocalDate.parse(text, DateTimeFormatter.ISO_WEEK_DATE);
    }
    return LocalDate.of(
        Integer.parseInt(parts[0]), Integer.parseInt(parts[1]), Integer.parseInt(parts[2]));
  }
}
