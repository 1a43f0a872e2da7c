package dev.segue.spi.option;

import dev.segue.spi.error.Location;
import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gives unquoted text its type, by YAML 1.2's core schema. */
public final class PlainScalars {
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?(\\.\\d+|\\d+(\\.\\d*)?)([eE][-+]?\\d{1,4})?");
  private static final Pattern RADIX = Pattern.compile("0x[0-9a-fA-F]{1,15}|0o[0-7]{1,20}");
  private static final int LONGEST_NUMBER = 400;

  private PlainScalars() {}

  /** The scalar that the text spells. Digits with a leading zero stay text. */
  public static Node.Scalar read(String text, Location location) {
    return new Node.Scalar(valueOf(text), text, false, location);
  }

  /**
   * Whether text such as {@code 010} is ten to some YAML readers, eight to others, and a code to
   * people.
   */
  public static boolean hasLeadingZero(String text) {
    boolean digits = text.length() > 1 && text.charAt(0) == '0';
    for (int i = 1; digits && i < text.length(); i++) {
      digits = text.charAt(i) >= '0' && text.charAt(i) <= '9';
    }
    return digits;
  }

  private static @Nullable Object valueOf(String text) {
    return switch (text) {
      case "", "~", "null", "Null", "NULL" -> null;
      case "true", "True", "TRUE" -> true;
      case "false", "False", "FALSE" -> false;
      default ->
          text.charAt(0) > '9' || text.length() > LONGEST_NUMBER || hasLeadingZero(text)
              ? text
              : numberOrText(text);
    };
  }

  private static Object numberOrText(String text) {
    if (RADIX.matcher(text).matches()) {
      return Long.parseLong(text.substring(2), text.charAt(1) == 'x' ? 16 : 8);
    }
    Matcher decimal = DECIMAL.matcher(text);
    if (!decimal.matches()) {
      return text;
    }
    BigDecimal number = new BigDecimal(text);
    if (text.indexOf('.') < 0
        && decimal.group(3) == null
        && number.toBigInteger().bitLength() < Long.SIZE) {
      return number.longValue();
    }
    return number;
  }
}
