package dev.segue.cli.terminal;

import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.text.Timestamps;
import dev.segue.spi.vector.Values;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * Formats numbers and times for people. It avoids {@code java.text}, whose locale data is slow to
 * load.
 */
public final class Figures {
  private Figures() {}

  /** {@code 1,234,567}. */
  public static String count(long number) {
    StringBuilder digits = new StringBuilder(Long.toString(number));
    for (int at = digits.length() - 3; at > (number < 0 ? 1 : 0); at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  /** {@code 1 row}, {@code 2 late rows} or {@code 2 batches}. */
  public static String count(long number, String noun) {
    return count(number) + " " + noun + (number == 1 ? "" : noun.endsWith("ch") ? "es" : "s");
  }

  /** {@code 950}, {@code 12.3k} or {@code 4.0M}. */
  static String rounded(double number) {
    if (number < 999.5) {
      return Long.toString(Math.round(number));
    }
    return number < 999_950
        ? tenths(number / 1e3) + "k"
        : number < 999_950_000 ? tenths(number / 1e6) + "M" : tenths(number / 1e9) + "G";
  }

  /** {@code 0.4s}, {@code 42s}, {@code 3m 05s}, {@code 2h 10m} or {@code 3d 4h}. */
  public static String span(Duration duration) {
    long seconds = duration.toSeconds();
    if (seconds < 10) {
      return tenths(Math.max(0, duration.toMillis()) / 1e3) + "s";
    } else if (seconds < 60) {
      return seconds + "s";
    } else if (seconds < 3600) {
      return seconds / 60 + "m " + twoDigits(duration.toSecondsPart()) + "s";
    }
    return seconds < 86_400
        ? duration.toHours() + "h " + twoDigits(duration.toMinutesPart()) + "m"
        : duration.toDays() + "d " + duration.toHoursPart() + "h";
  }

  /** An instant to the second, in UTC. */
  static String time(Instant instant) {
    return Timestamps.formatIso(Values.micros(instant.truncatedTo(ChronoUnit.SECONDS)));
  }

  /** A variable's value, without JSON's quotes. */
  static String value(Node node) {
    Node plain = node instanceof Node.Scalar ? node : NodeJson.parse(NodeJson.compact(node));
    return plain instanceof Node.Scalar scalar ? scalar.text() : NodeJson.compact(plain);
  }

  private static String tenths(double number) {
    long tenths = Math.round(number * 10);
    return tenths / 10 + "." + tenths % 10;
  }

  private static String twoDigits(int number) {
    return (number < 10 ? "0" : "") + number;
  }
}
