package dev.segue.operators.join;

import dev.segue.spi.expression.Expression;
import dev.segue.spi.step.StreamType;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * What a condition says of one side's time, given a row of the other side.
 *
 * @param column the side's column that is bounded, or -1 if none is
 * @param isEventTime whether a watermark covers it
 * @param bounds over the other side's columns
 * @param implied the conjuncts that hold for every pair within the bounds
 */
record TimeBounds(int column, boolean isEventTime, List<Bound> bounds, Set<Expression> implied) {
  private static final TimeBounds NONE = new TimeBounds(-1, false, List.of(), Set.of());

  /** As in Spark, a row outlives an inclusive bound by one tick of the watermark. */
  private static final long MILLISECOND = 1000;

  /**
   * Finds the bounds on the side's column that lets the other side's rows be evicted, or else on
   * any that narrows a search.
   */
  static TimeBounds on(
      Side side, List<JoinCondition.Key> keys, List<Inequality> inequalities, PairColumns columns) {
    StreamType input = columns.input(side);
    List<TimeBounds> found =
        IntStream.range(0, input.schema().size())
            .filter(
                column ->
                    input.eventTimes().contains(column)
                        || input.schema().type(column).isTimestamp())
            .mapToObj(column -> new Finder(side, input, column).find(keys, inequalities))
            .filter(candidate -> !candidate.bounds().isEmpty())
            .toList();
    return found.stream()
        .filter(TimeBounds::evicts)
        .findFirst()
        .or(() -> found.stream().findFirst())
        .orElse(NONE);
  }

  /** The values that its bounds add up. */
  List<Expression> terms() {
    return bounds.stream().flatMap(bound -> bound.terms().stream()).map(Bound.Term::value).toList();
  }

  /** Whether the watermark passes a time after which a row of the other side can match no more. */
  boolean evicts() {
    return isEventTime && bounds.stream().anyMatch(Bound::isUpper);
  }

  /** The part of a time column that an expression is. A window's time is its end. */
  enum Part {
    TIME,
    WINDOW_START,
    NONE;

    static Part of(Expression value, StructType columns, int column) {
      boolean isWindow = column >= 0 && columns.type(column) instanceof StructType;
      Expression whole =
          isWindow && value instanceof Expression.Member member ? member.base() : value;
      if (!(whole instanceof Expression.ColumnReference reference)
          || columns.find(reference.name()) != column) {
        return NONE;
      }
      return value instanceof Expression.Member member && member.name().equalsIgnoreCase("start")
          ? WINDOW_START
          : TIME;
    }
  }

  private static final class Finder {
    private final Side side;
    private final StreamType input;
    private final int column;
    private final List<Bound> bounds = new ArrayList<>();

    Finder(Side side, StreamType input, int column) {
      this.side = side;
      this.input = input;
      this.column = column;
    }

    TimeBounds find(List<JoinCondition.Key> keys, List<Inequality> inequalities) {
      keys.forEach(this::addKey);
      Set<Expression> implied = new HashSet<>();
      Set<Expression> loose = new HashSet<>();
      for (Inequality inequality : inequalities) {
        (addInequality(inequality) ? implied : loose).add(inequality.conjunct());
      }
      implied.removeAll(loose);
      return new TimeBounds(
          column, input.eventTimes().contains(column), List.copyOf(bounds), implied);
    }

    private void addKey(JoinCondition.Key key) {
      Part part = Part.of(input.withFieldTime(key.of(side)), input.schema(), column);
      if (part != Part.NONE && !key.matchesNull()) {
        Expression other = key.of(side.other());
        Expression time =
            key.type() instanceof StructType ? new Expression.Member(other, "end") : other;
        List<Bound.Term> terms = List.of(new Bound.Term(Inequality.asTimestamp(time), true));
        add(new Bound(terms, 0, true, 0), part);
        add(new Bound(terms, 0, false, 0), part);
      }
    }

    /** Returns whether the bound that it adds says just what the inequality does. */
    private boolean addInequality(Inequality inequality) {
      List<Bound.Term> own = inequality.termsOf(side);
      List<Bound.Term> others = inequality.termsOf(side.other());
      Part part = own.size() == 1 ? Part.of(own.get(0).value(), input.schema(), column) : Part.NONE;
      if (part == Part.NONE || others.isEmpty()) {
        return false;
      }
      long least = Bound.plus(inequality.constant(), inequality.isStrict() ? 1 : 0);
      add(
          own.get(0).isAdded()
              ? new Bound(
                  others.stream().map(Bound.Term::negated).toList(),
                  -least,
                  true,
                  inequality.isStrict() ? 1 : MILLISECOND)
              : new Bound(others, least, false, 0),
          part);
      return part == Part.TIME && inequality.isExact();
    }

    /** A window ends after its start, and at most its length later. */
    private void add(Bound bound, Part part) {
      if (part == Part.TIME || !bound.isUpper()) {
        bounds.add(bound);
      } else if (input.windowLength() != null) {
        bounds.add(
            new Bound(
                bound.terms(),
                Bound.plus(bound.offset(), Values.micros(input.windowLength())),
                true,
                bound.linger()));
      }
    }
  }
}
