package dev.segue.testkit;

import dev.segue.api.OutputMode;
import dev.segue.api.Row;
import dev.segue.api.Rows;
import dev.segue.api.internal.EngineValues;
import dev.segue.api.internal.RowReader;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What a harness's query has written. A batch that comes again after a restart counts once. */
final class CollectedRows {
  private final List<Row> rows = new ArrayList<>();
  private StructType schema = StructType.EMPTY;
  private long lastBatchId = -1;
  private int checked;

  /** Whether the order of rows matters. */
  enum Order {
    ANY,
    GIVEN
  }

  synchronized void add(long batchId, Rows batch, OutputMode mode) {
    if (batchId <= lastBatchId) {
      return;
    }
    if (mode == OutputMode.COMPLETE) {
      rows.clear();
      checked = 0;
    }
    schema = TypeParser.parseSchema(batch.schema().toDDL());
    batch.forEach(rows::add);
    lastBatchId = batchId;
  }

  synchronized List<Row> all() {
    return List.copyOf(rows);
  }

  /** Checks the rows that have come since the last check. */
  synchronized void expect(List<?> wanted, Order order) {
    List<Row> found = List.copyOf(rows.subList(checked, rows.size()));
    checked = rows.size();
    if (found.isEmpty() && !wanted.isEmpty()) {
      throw new AssertionError("expected " + wanted + ", but no rows were written");
    }
    List<Row> expected = typed(wanted);
    List<Row> missing = without(expected, found);
    List<Row> extra = without(found, expected);
    if (!missing.isEmpty() || !extra.isEmpty()) {
      throw new AssertionError(
          "the rows differ\n  columns:    "
              + schema.toDdl()
              + "\n  missing:    "
              + missing
              + "\n  unexpected: "
              + extra);
    } else if (order == Order.GIVEN && !found.equals(expected)) {
      throw new AssertionError("the rows came in another order: " + found);
    }
  }

  /** Rows or records as the query would have written them. */
  private List<Row> typed(List<?> wanted) {
    Batch batch =
        Batch.of(schema, wanted.stream().map(row -> EngineValues.fieldsOf(schema, row)).toList());
    RowReader<Row> reader = RowReader.of(schema, Row.class);
    return IntStream.range(0, batch.size())
        .mapToObj(
            row ->
                wanted.get(row) instanceof Row given && given.isDelete()
                    ? reader.read(batch, row).asDelete()
                    : reader.read(batch, row))
        .toList();
  }

  private static List<Row> without(List<Row> all, List<Row> some) {
    Map<Row, Integer> counts = new HashMap<>();
    some.forEach(row -> counts.merge(row, 1, Integer::sum));
    List<Row> left = new ArrayList<>();
    for (Row row : all) {
      if (counts.merge(row, -1, Integer::sum) < 0) {
        left.add(row);
      }
    }
    return left;
  }
}
