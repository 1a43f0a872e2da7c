package dev.segue.cli;

import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The column that is most likely to be some data's event time.
 *
 * @param conversion what computes it from a number since 1970; null if the data has it as it is
 */
record EventTimeColumn(String name, @Nullable String conversion) {
  private static final Pattern TIME_WORD =
      Pattern.compile(
          "(?i:.*(time|epoch|date|created|updated).*|(.*[_ ])?(ts|t|at|ms|millis|when)([_ ].*)?)|.*[a-z](Ts|At|Ms)");
  private static final Pattern ID_WORD = Pattern.compile("(?i:(.*[_ ])?(id|key|offset))|.*[a-z]Id");
  private static final double YEAR_2000 = 946_684_800;
  private static final double YEAR_2100 = 4_102_444_800.0;

  /** From seconds to nanoseconds. No two of them read one number as a time in this century. */
  private static final List<String> CONVERSIONS =
      List.of(
          "timestamp_seconds(%s)",
          "timestamp_millis(%s)", "timestamp_micros(%s)", "timestamp_micros(%s div 1000)");

  /**
   * The first timestamp that is not among some columns, or else a number whose sampled values are
   * all times in this century.
   */
  static Optional<EventTimeColumn> find(
      StructType columns, List<String> excluded, Supplier<List<Batch>> sample) {
    List<Field> own =
        columns.fields().stream().filter(column -> !excluded.contains(column.name())).toList();
    Optional<Field> timestamp =
        own.stream().filter(column -> column.type().isTimestamp()).findFirst();
    List<Field> numbers =
        own.stream()
            .filter(
                column ->
                    (column.type().isIntegral() || column.type().isFloating())
                        && !ID_WORD.matcher(column.name()).matches())
            .sorted(Comparator.comparing(column -> !soundsLikeTime(column)))
            .toList();
    if (timestamp.isPresent() || numbers.isEmpty()) {
      return timestamp.map(column -> new EventTimeColumn(column.name(), null));
    }
    List<Batch> rows = sample.get();
    String name =
        Stream.iterate("event_time", taken -> taken + "_")
            .filter(free -> columns.find(free) < 0)
            .findFirst()
            .orElseThrow();
    return numbers.stream()
        .flatMap(column -> conversionOf(column, rows, columns.find(column.name())).stream())
        .map(conversion -> new EventTimeColumn(name, conversion))
        .findFirst();
  }

  private static Optional<String> conversionOf(Field column, List<Batch> rows, int index) {
    DoubleSummaryStatistics values =
        rows.stream()
            .flatMap(batch -> IntStream.range(0, batch.size()).mapToObj(batch.column(index)::value))
            .filter(Number.class::isInstance)
            .mapToDouble(value -> ((Number) value).doubleValue())
            .summaryStatistics();
    // Many numbers that are no time have ten digits, so seconds need a fitting name. Only they may
    // have a fraction.
    return IntStream.range(
            soundsLikeTime(column) ? 0 : 1, column.type().isIntegral() ? CONVERSIONS.size() : 1)
        .filter(
            unit ->
                values.getCount() > 0
                    && values.getMin() >= YEAR_2000 * Math.pow(1000, unit)
                    && values.getMax() < YEAR_2100 * Math.pow(1000, unit))
        .mapToObj(unit -> CONVERSIONS.get(unit).formatted(Field.quote(column.name())))
        .findFirst();
  }

  private static boolean soundsLikeTime(Field column) {
    return TIME_WORD.matcher(column.name()).matches();
  }
}
