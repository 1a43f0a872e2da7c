package dev.segue.expressions.function.text;

import dev.segue.expressions.kernel.KernelCall;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.DecimalType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A format of {@code to_char} and {@code to_number}, such as {@code $9,999.00S}. */
final class NumberPicture {
  private static final Pattern FORM =
      Pattern.compile(
          "(?<lead>MI|S|)(?<currency>\\$?)(?<whole>(?:[09]++(?:,[09]++)*+)?)(?<point>\\.?)(?<fraction>[09]*+)(?<trail>MI|S|PR|)");

  private final String lead;
  private final String currency;
  private final String point;
  private final String trail;

  /** The groups between commas. One that starts with 0 needs all its digits. */
  private final List<String> groups;

  private final DecimalType type;
  private final Pattern values;

  NumberPicture(String format) {
    Matcher parts =
        FORM.matcher(format.toUpperCase(Locale.ROOT).replace('G', ',').replace('D', '.'));
    long digits = format.chars().filter(Character::isDigit).count();
    if (digits == 0
        || digits > DecimalType.MAX_PRECISION
        || !parts.matches()
        || (!parts.group("lead").isEmpty() && parts.group("lead").equals(parts.group("trail")))) {
      throw new SegueException(
          "`"
              + format
              + "` is not a format for numbers. Write one such as `$9,999.00S`, with at most 38 digits.");
    }
    lead = parts.group("lead");
    currency = parts.group("currency");
    point = parts.group("point");
    trail = parts.group("trail");
    groups = List.of(parts.group("whole").split(",", -1));
    type = new DecimalType((int) digits, parts.group("fraction").length());
    values =
        Pattern.compile(
            (trail.equals("PR") ? "(?<open><?)" : "(?<open>)")
                + "(?<lead>"
                + signs(lead)
                + ")"
                + Pattern.quote(currency)
                + "(?<whole>[\\d,\\s]*+)"
                + (point.isEmpty() ? "" : "\\.?")
                + "(?<fraction>[\\d\\s]*+)(?<trail>"
                + signs(trail)
                + ")");
  }

  private static String signs(String kind) {
    return switch (kind) {
      case "S" -> "[+-]?";
      case "MI" -> "-?";
      case "PR" -> ">?";
      default -> "";
    };
  }

  DecimalType type() {
    return type;
  }

  BigDecimal parse(String text) {
    Matcher parts = values.matcher(text);
    if (parts.matches() && parts.group("open").isEmpty() != parts.group("trail").equals(">")) {
      String[] whole = parts.group("whole").replaceAll("\\s", "").split(",", -1);
      String fraction = parts.group("fraction").replaceAll("\\s", "");
      String digits = String.join("", whole) + "." + fraction;
      if (fits(whole) && fraction.length() <= type.scale() && digits.length() > 1) {
        boolean negative =
            parts.group("lead").equals("-")
                != (parts.group("trail").equals("-") || parts.group("trail").equals(">"));
        return new BigDecimal((negative ? "-" : "") + digits);
      }
    }
    throw new IllegalArgumentException(
        KernelCall.advise("the text does not fit the format", "try_to_number"));
  }

  private boolean fits(String[] whole) {
    int missing = groups.size() - whole.length;
    return missing >= 0
        && IntStream.range(0, groups.size())
            .allMatch(
                i -> {
                  int length = i < missing ? 0 : whole[i - missing].length();
                  return groups.get(i).startsWith("0")
                      ? length == groups.get(i).length()
                      : length <= groups.get(i).length();
                });
  }

  /** A value with too many digits, before the point or after it, has {@code #} in place of each. */
  String format(BigDecimal value) {
    BigDecimal plain = value.abs().stripTrailingZeros();
    int width = type.precision() - type.scale();
    String digits = "#".repeat(type.precision());
    if (plain.signum() == 0
        || (plain.scale() <= type.scale() && plain.precision() - plain.scale() <= width)) {
      String unscaled =
          plain.signum() == 0 ? "" : plain.movePointRight(type.scale()).toBigInteger().toString();
      String padded = "0".repeat(Math.max(0, type.scale() - unscaled.length())) + unscaled;
      digits = " ".repeat(type.precision() - padded.length()) + padded;
    }
    boolean negative = value.signum() < 0;
    String whole = grouped(digits.substring(0, width));
    String opening = (negative && trail.equals("PR") ? "<" : "") + sign(lead, negative);
    // A sign moves up to the first digit, unless a currency stands between.
    int blanks = currency.isEmpty() ? whole.length() - whole.stripLeading().length() : 0;
    StringBuilder text =
        new StringBuilder(" ".repeat(blanks))
            .append(opening)
            .append(currency)
            .append(whole.substring(blanks));
    if (!point.isEmpty()) {
      if (!text.isEmpty() && text.charAt(text.length() - 1) == ' ') {
        text.setCharAt(text.length() - 1, '0');
      }
      text.append(type.scale() == 0 ? " " : "." + digits.substring(width));
    }
    String closing = trail.equals("PR") ? (negative ? ">" : "  ") : sign(trail, negative);
    return text.insert(
            closing.isBlank() ? text.length() : text.toString().stripTrailing().length(), closing)
        .toString();
  }

  private static String sign(String kind, boolean negative) {
    return kind.isEmpty() ? "" : negative ? "-" : kind.equals("S") ? "+" : " ";
  }

  private String grouped(String digits) {
    StringBuilder text = new StringBuilder();
    int start = 0;
    for (String group : groups) {
      if (start > 0) {
        text.append(Character.isDigit(text.charAt(text.length() - 1)) ? ',' : ' ');
      }
      String part = digits.substring(start, start + group.length());
      text.append(group.startsWith("0") ? part.replace(' ', '0') : part);
      start += group.length();
    }
    return text.toString();
  }
}
