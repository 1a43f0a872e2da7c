package dev.segue.connectors.delta.sink;

import dev.segue.connectors.table.sink.WrittenFile;
import dev.segue.formats.parquet.ColumnSummary;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** States a new file's statistics as the log holds them, so that readers can skip the file. */
final class WrittenStatistics {
  private static final int LONGEST_TEXT = 64;
  private static final DateTimeFormatter MILLIS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT);

  private WrittenStatistics() {}

  /** Describes a file and its first columns, or all of them if their number is negative. */
  static String toJson(WrittenFile file, int mostColumns) {
    Node.Entries least = Node.Entries.EMPTY;
    Node.Entries greatest = Node.Entries.EMPTY;
    Node.Entries nulls = Node.Entries.EMPTY;
    for (ColumnSummary column :
        file.columns().stream().limit(mostColumns < 0 ? Long.MAX_VALUE : mostColumns).toList()) {
      nulls = with(nulls, column.path(), column.nulls());
      Object low = bound(column.least(), 0);
      // Times have three digits. Rounding the greatest up is right also for a reader that does not
      // allow for that.
      Object high = bound(column.greatest(), 999);
      if (low != null && high != null) {
        least = with(least, column.path(), low);
        greatest = with(greatest, column.path(), high);
      }
    }
    return NodeJson.compact(
        Node.Entries.EMPTY
            .with("numRecords", Node.scalar(file.rows()))
            .with("minValues", least)
            .with("maxValues", greatest)
            .with("nullCount", nulls)
            .with("tightBounds", Node.scalar(true)));
  }

  /**
   * Null for a value that readers take in different ways, or that is too long to be worth stating.
   */
  private static @Nullable Object bound(@Nullable Object value, long addedMicros) {
    if (value instanceof Instant time) {
      Object local = bound(LocalDateTime.ofInstant(time, ZoneOffset.UTC), addedMicros);
      return local == null ? null : local + "Z";
    } else if (value instanceof LocalDateTime time) {
      LocalDateTime rounded = time.plus(addedMicros, ChronoUnit.MICROS);
      return hasPlainYear(rounded.toLocalDate()) ? MILLIS.format(rounded) : null;
    } else if (value instanceof LocalDate date) {
      return hasPlainYear(date) ? date.toString() : null;
    } else if (value instanceof String text) {
      return text.length() <= LONGEST_TEXT ? text : null;
    } else if (value instanceof BigDecimal) {
      return value;
    } else if (value instanceof Float || value instanceof Double) {
      double number = ((Number) value).doubleValue();
      return Double.isFinite(number) ? new BigDecimal(Double.toString(number)) : null;
    }
    return value instanceof Number whole ? whole.longValue() : null;
  }

  private static boolean hasPlainYear(LocalDate date) {
    return date.getYear() >= 1 && date.getYear() <= 9999;
  }

  private static Node.Entries with(Node.Entries struct, List<String> path, Object value) {
    String name = path.get(0);
    Node.Entries inner =
        struct.get(name) instanceof Node.Entries known ? known : Node.Entries.EMPTY;
    return struct.with(
        name,
        path.size() == 1 ? Node.scalar(value) : with(inner, path.subList(1, path.size()), value));
  }
}
