package dev.segue.testkit;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.api.Schema;
import dev.segue.api.Session;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.TypeParser;
import dev.segue.testkit.internal.MemoryRows;
import dev.segue.testkit.internal.MemorySourceDefinition;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * A stream whose rows a test adds. It keeps them all, so a query over it can be restarted. As a
 * non-final child of a sequence, it ends at the rows that it has when it becomes active. It is safe
 * for several threads.
 */
public final class MemoryStream extends Dataset<Row> {
  private final MemoryRows rows;

  private MemoryStream(Session session, MemoryRows rows) {
    super(session.readStream().format(MemorySourceDefinition.NAME).option("rows", rows).load());
    this.rows = rows;
  }

  /** An empty stream, with columns given in DDL. */
  public static MemoryStream create(Session session, String schema) {
    return create(session, Schema.fromDDL(schema));
  }

  /** An empty stream, whose columns are a record's components. */
  public static MemoryStream create(Session session, Class<? extends Record> record) {
    return create(session, Schema.of(record));
  }

  /** An empty stream. */
  public static MemoryStream create(Session session, Schema schema) {
    return new MemoryStream(session, new MemoryRows(TypeParser.parseSchema(schema.toDDL())));
  }

  /** Limits the rows that a batch takes from now on; by default it takes all that wait. */
  public MemoryStream maxRowsPerBatch(int most) {
    if (most < 1) {
      throw new IllegalArgumentException("`maxRowsPerBatch` must be at least 1, but is " + most);
    }
    rows.limit(most);
    return this;
  }

  /**
   * Adds rows, all at once. Any whole number fits a column that can hold it, and text fits a date
   * or a timestamp.
   */
  public MemoryStream addData(Row... more) {
    return addData(List.of(more));
  }

  /** Adds records, all at once. */
  public MemoryStream addData(Record first, Record... more) {
    return addData(Stream.concat(Stream.of(first), Stream.of(more)).toList());
  }

  /** Adds rows or records, all at once. */
  public MemoryStream addData(Collection<?> more) {
    try {
      rows.add(more);
    } catch (SegueException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
    return this;
  }
}
