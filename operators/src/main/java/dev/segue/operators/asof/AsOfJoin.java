package dev.segue.operators.asof;

import dev.segue.operators.ordering.EventTimeBuffer;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.state.TableView;
import dev.segue.spi.step.EventTimeFilter;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.StatePlan;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A planned as-of join. Both sides wait for the watermark, and each key keeps its last version that
 * the watermark has passed.
 *
 * @param keepsUnmatched whether it is a left join
 */
record AsOfJoin(AsOfInput rows, AsOfInput versions, StructType keys, boolean keepsUnmatched) {
  static final String CURRENT = "current";

  /** A waiting row's columns. */
  StructType rowColumns() {
    return EventTimeBuffer.withKey(rows.stored().schema());
  }

  /** A waiting version's columns. */
  StructType versionColumns() {
    return EventTimeBuffer.withKey(versions.stored().schema())
        .plus(List.of(new Field("_deleted", Primitive.BOOLEAN)));
  }

  StatePlan state(@Nullable String name) {
    StructType version =
        StructType.of(
            new Field("_since", Primitive.TIMESTAMP),
            new Field("version", versions.stored().schema()));
    return StatePlan.of(
        name,
        new StateLayout(
            "keys ("
                + String.join(", ", keys.names()).toLowerCase(Locale.ROOT)
                + "), "
                + rows.layout()
                + ", "
                + versions.layout(),
            Stream.concat(rows.parts().stream(), versions.parts().stream()).toList()),
        EventTimeBuffer.table(rows.table(), rowColumns(), keys),
        EventTimeBuffer.table(versions.table(), versionColumns(), keys),
        new StateTable(CURRENT, keys, version)
            .shownAs(
                TableView.of(
                    TableView.Form.STRUCTS,
                    "version is current",
                    "versions are current",
                    "expires")));
  }

  /** Sets late rows aside. A left join can give a row with no time at once. */
  Operator newRowFilter() {
    return new EventTimeFilter(
        rows.schema(),
        rows.time(),
        keepsUnmatched ? EventTimeFilter.MissingTime.PASSES : EventTimeFilter.MissingTime.REJECTED);
  }

  /**
   * Passes on the versions that can match. A late one is reported, since rows have left without it,
   * but it still holds for the rows to come.
   */
  Operator newVersionFilter() {
    EventTimeFilter filter =
        new EventTimeFilter(
            versions.schema(), versions.time(), EventTimeFilter.MissingTime.REJECTED);
    int[] required =
        IntStream.concat(
                keys.names().stream().mapToInt(versions.schema()::find),
                IntStream.of(versions.time()))
            .toArray();
    return new Operator() {
      @Override
      public void process(int input, Batch batch, OperatorContext context) throws IOException {
        filter.inTime(batch, context);
        Batch complete = batch;
        for (int column : required) {
          Vector values = complete.column(column);
          complete = values.nulls() == null ? complete : complete.where(row -> !values.isNull(row));
        }
        context.emit(complete);
      }
    };
  }
}
