package dev.segue.connectors.delta.source;

import dev.segue.connectors.table.Bounds;
import dev.segue.connectors.table.TableColumn;
import dev.segue.formats.conversion.Conversions;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.vector.Values;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What the log says of a file's rows. Any of it may be missing. */
record FileStatistics(Node.Entries stated) {
  /** Some writers pass decimals through a double, which is exact up to this many digits. */
  private static final int EXACT_DIGITS = 15;

  /** Times are cut to milliseconds, so the greatest may be up to this much too low. */
  private static final long LOST_MICROS = 999;

  static FileStatistics parse(String json) {
    try {
      return new FileStatistics(
          NodeJson.parse(json) instanceof Node.Entries entries ? entries : Node.Entries.EMPTY);
    } catch (SegueException notJson) {
      return new FileStatistics(Node.Entries.EMPTY);
    }
  }

  /** How many rows the file has, deleted ones included. */
  OptionalLong rows() {
    return stated.get("numRecords") instanceof Node.Scalar count
            && count.value() instanceof Number rows
        ? OptionalLong.of(rows.longValue())
        : OptionalLong.empty();
  }

  Bounds.@Nullable Range rangeOf(TableColumn column) {
    if (column.storedNames().isEmpty()
        || (column.type() instanceof DecimalType decimal && decimal.precision() > EXACT_DIGITS)) {
      return null;
    }
    Long least = bound("minValues", column);
    Long greatest = bound("maxValues", column);
    return least == null || greatest == null
        ? null
        : new Bounds.Range(least, greatest + (column.type().isTimestamp() ? LOST_MICROS : 0));
  }

  private @Nullable Long bound(String kind, TableColumn column) {
    if (!(stated.get(kind) instanceof Node.Entries bounds
            && bounds.get(column.storedNames().get(0)) instanceof Node.Scalar bound)
        || bound.isNull()) {
      return null;
    } else if (column.type().isIntegral() && bound.value() instanceof Long whole) {
      return whole;
    }
    Object value = Conversions.convert(bound.text(), column.type());
    return value == null ? null : Values.unbox(column.type(), value);
  }
}
