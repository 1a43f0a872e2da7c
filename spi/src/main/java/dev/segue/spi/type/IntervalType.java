package dev.segue.spi.type;

import dev.segue.spi.error.SegueException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A length of time, in the fields from {@code start} to {@code end}. One of years and months is
 * stored as months, and any other as microseconds. A value is a whole number of its last field,
 * unless that is the second.
 */
public record IntervalType(Unit start, Unit end) implements DataType {
  public static final IntervalType YEAR_TO_MONTH = new IntervalType(Unit.YEAR, Unit.MONTH);
  public static final IntervalType DAY = new IntervalType(Unit.DAY, Unit.DAY);
  public static final IntervalType DAY_TO_SECOND = new IntervalType(Unit.DAY, Unit.SECOND);

  /** A field, from the longest to the shortest. */
  public enum Unit {
    YEAR(12),
    MONTH(1),
    DAY(86_400_000_000L),
    HOUR(3_600_000_000L),
    MINUTE(60_000_000L),
    SECOND(1_000_000L);

    private final long length;

    Unit(long length) {
      this.length = length;
    }

    /** The unit that a word names in any letter case, or null. */
    public static @Nullable Unit named(String word) {
      return Stream.of(values())
          .filter(unit -> unit.name().equalsIgnoreCase(word))
          .findAny()
          .orElse(null);
    }

    /** In months or in microseconds. */
    public long length() {
      return length;
    }

    public boolean countsMonths() {
      return this == YEAR || this == MONTH;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public IntervalType {
    if (start.compareTo(end) > 0 || start.countsMonths() != end.countsMonths()) {
      throw new SegueException(
          "`interval "
              + start
              + " to "
              + end
              + "` is not a type: its fields run from `year` to `month`, or from `day` to `second`");
    }
  }

  /** Whether a type is an interval of a fixed length, which a month lacks. */
  public static boolean isDayTime(DataType type) {
    return type instanceof IntervalType interval && !interval.countsMonths();
  }

  public boolean countsMonths() {
    return start.countsMonths();
  }

  /** The fields, in order. */
  public List<Unit> units() {
    return List.of(Unit.values()).subList(start.ordinal(), end.ordinal() + 1);
  }

  /** What every stored value is a multiple of. */
  public long resolution() {
    return end == Unit.SECOND ? 1 : end.length();
  }

  /** Whether some months or microseconds are a value of this type. */
  public boolean holds(long stored) {
    return stored % resolution() == 0 && (!countsMonths() || stored == (int) stored);
  }

  /** The type of this kind that has every field. */
  public IntervalType withAllFields() {
    return countsMonths() ? YEAR_TO_MONTH : DAY_TO_SECOND;
  }

  /** The type with the fields of both, unless only one counts months. */
  public Optional<DataType> span(IntervalType other) {
    return countsMonths() != other.countsMonths()
        ? Optional.empty()
        : Optional.of(
            new IntervalType(
                start.compareTo(other.start) < 0 ? start : other.start,
                end.compareTo(other.end) > 0 ? end : other.end));
  }

  /** The fields as SQL names them: {@code day to second}. */
  public String qualifier() {
    return start == end ? start.toString() : start + " to " + end;
  }

  @Override
  public String toString() {
    return "interval " + qualifier();
  }
}
