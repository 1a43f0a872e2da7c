package dev.segue.spi.expression;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression.Literal;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.IntervalType.Unit;
import dev.segue.spi.vector.Values;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Reads what follows {@code interval}: {@code 1 day 2 hours}, {@code '5 minutes'} or {@code '1:30'
 * hour to minute}.
 */
final class IntervalParser {
  /** A unit of a literal: the field that it counts towards, and its months or microseconds. */
  private record Measure(Unit field, long length) {}

  private static final Map<String, Measure> OTHER_MEASURES =
      Map.of(
          "week",
          new Measure(Unit.DAY, 7 * Unit.DAY.length()),
          "millisecond",
          new Measure(Unit.SECOND, 1000),
          "microsecond",
          new Measure(Unit.SECOND, 1));
  private static final String AMOUNT = "[+-]?[0-9]{0,19}\\.?[0-9]{1,9}";

  private final Tokens tokens;
  private final Token start;
  private final NavigableSet<Unit> fields = new TreeSet<>();
  private BigDecimal total = BigDecimal.ZERO;

  IntervalParser(Tokens tokens) {
    this.tokens = tokens;
    start = tokens.peek();
  }

  /** Whether an interval's body starts there, so that {@code interval} does not name a column. */
  static boolean startsAt(Tokens tokens, int ahead) {
    Token.Kind kind = tokens.peek(ahead).kind();
    return kind == Token.Kind.STRING || kind == Token.Kind.NUMBER || isPart(tokens, ahead);
  }

  private static boolean isPart(Tokens tokens, int ahead) {
    int amount = ahead + (tokens.peek(ahead).is("-") || tokens.peek(ahead).is("+") ? 1 : 0);
    Token.Kind kind = tokens.peek(amount).kind();
    Token unit = tokens.peek(amount + 1);
    return (kind == Token.Kind.NUMBER || kind == Token.Kind.STRING)
        && unit.kind() == Token.Kind.WORD
        && measure(unit.text()) != null;
  }

  Expression interval() {
    if (!isPart(tokens, 0)) {
      addText(tokens.next().text());
    }
    while (isPart(tokens, 0)) {
      String sign = tokens.accept("-") ? "-" : "";
      tokens.accept("+");
      String amount = sign + tokens.next().text().strip();
      String unit = tokens.next().text();
      if (tokens.accept("to")) {
        addFields(amount, unit, tokens.name("a unit"));
      } else {
        add(amount, unit);
      }
    }
    if (fields.first().countsMonths() != fields.last().countsMonths()) {
      throw tokens.error(start, "an interval cannot mix months or years with shorter units");
    }
    IntervalType type = new IntervalType(fields.first(), fields.last());
    if (total.toBigInteger().bitLength() >= Long.SIZE
        || (type.countsMonths()
            && (total.remainder(BigDecimal.ONE).signum() != 0
                || !type.withAllFields().holds(total.longValue())))) {
      throw malformed();
    }
    // A fraction, as in `1.5 hours`, needs shorter fields than the literal names.
    while (!type.holds(total.longValue())) {
      type = new IntervalType(type.start(), Unit.values()[type.end().ordinal() + 1]);
    }
    return new Literal(type, Values.box(type, total.longValue()));
  }

  private void addText(String text) {
    String[] words = text.strip().split("\\s+", -1);
    int first = words[0].equalsIgnoreCase("interval") ? 1 : 0;
    if (words.length == first || (words.length - first) % 2 != 0) {
      throw malformed();
    }
    for (int i = first; i < words.length; i += 2) {
      add(words[i], words[i + 1]);
    }
  }

  private void addFields(String text, String from, String to) {
    String sign = text.startsWith("-") ? "-" : "";
    String[] amounts = text.substring(sign.length()).split("[ :-]", -1);
    Unit first = Unit.named(singular(from));
    Unit last = Unit.named(singular(to));
    if (first == null || last == null || last.ordinal() != first.ordinal() + amounts.length - 1) {
      throw malformed();
    }
    for (int i = 0; i < amounts.length; i++) {
      add(sign + amounts[i], Unit.values()[first.ordinal() + i].toString());
    }
  }

  private void add(String amount, String unit) {
    Measure measure = measure(unit);
    if (measure == null || !amount.matches(AMOUNT)) {
      throw malformed();
    }
    total = total.add(new BigDecimal(amount).multiply(BigDecimal.valueOf(measure.length())));
    fields.add(measure.field());
  }

  private static @Nullable Measure measure(String word) {
    Unit field = Unit.named(singular(word));
    return field == null ? OTHER_MEASURES.get(singular(word)) : new Measure(field, field.length());
  }

  private SegueException malformed() {
    return tokens.error(
        start,
        "this is not an interval. Write one as `interval 5 minutes`, with a unit from microseconds to years.");
  }

  private static String singular(String unit) {
    String lower = unit.toLowerCase(Locale.ROOT);
    return lower.endsWith("s") ? lower.substring(0, lower.length() - 1) : lower;
  }
}
