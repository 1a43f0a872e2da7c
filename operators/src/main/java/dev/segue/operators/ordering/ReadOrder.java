package dev.segue.operators.ordering;

import dev.segue.spi.step.RowContext;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** Where rows stand in the order in which a query reads them. */
public final class ReadOrder {
  private ReadOrder() {}

  /**
   * Two columns for the next so many rows of a task: their batch, and a number that rises within
   * it.
   */
  public static List<Vector> of(int rows, RowContext context) {
    long[] batches = new long[rows];
    long[] numbers = new long[rows];
    long first = context.numberRows(rows);
    Arrays.fill(batches, context.batchId());
    Arrays.setAll(numbers, row -> first + row);
    return List.of(
        new LongVector(Primitive.BIGINT, rows, batches, null),
        new LongVector(Primitive.BIGINT, rows, numbers, null));
  }
}
