package dev.segue.operators.over;

import static java.util.Objects.requireNonNull;

import dev.segue.operators.ordering.ColumnSubset;
import dev.segue.operators.ordering.EventTimeBuffer;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.step.Operator;
import dev.segue.spi.step.OperatorContext;
import dev.segue.spi.step.Rejection;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.RowRange;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes rows as the watermark releases them, and gives them in that order with the functions'
 * results.
 */
final class OverOperator extends Operator {

  private final WaitingRows waiting;
  private final StructType keyType;
  private final ColumnSubset read;
  private final WindowEvaluator functions;
  private @Nullable EventTimeBuffer buffer;

  /** The functions and the order read only some of the input's columns. */
  OverOperator(
      WaitingRows waiting, StructType keyType, ColumnSubset read, WindowEvaluator functions) {
    this.keyType = keyType;

    this.waiting = waiting;
    this.read = read;
    this.functions = functions;
  }

  @Override
  public void beginGroup(OperatorContext context) {
    buffer = waiting.open(context);
    functions.state().enter(context);
  }

  @Override
  public void process(int input, Batch rows, OperatorContext context) {
    requireNonNull(buffer).add(waiting.of(rows));
  }

  @Override
  public void onWatermark(OperatorContext context) throws IOException {
    EventTimeBuffer rows = requireNonNull(buffer);
    for (Batch due = rows.next(); due != null; due = rows.next()) {
      long[] times = rows.timesOf(due);
      for (int from = 0, to; from < due.size(); from = to) {
        // Peers must stay in one batch.
        to = Math.min(due.size(), from + Batch.ROWS);
        while (to < due.size() && times[to] == times[to - 1]) {
          to++;
        }
        Batch part = new RowRange(due, from, to).toBatch();
        evaluate(part, rows.timesOf(part), context);
      }
    }
    rows.store();
    functions.state().evict();
  }

  @Override
  public void showState(OperatorContext context) throws IOException {
    KeyTable keys = functions.state().partitions(keyType);
    StructBuilder decoded = new StructBuilder(keyType, 1);
    for (int partition = 0; partition < keys.size(); partition++) {
      ValueCodec.readRow(
          new ByteReader(keys.data(), keys.start(partition), keys.length(partition)), decoded);
      Batch key = decoded.buildBatch();
      List<Vector> columns = new ArrayList<>(key.columns());
      try {
        columns.addAll(functions.show(keys, partition));
      } catch (SegueException e) {
        context.reject(Rejection.FAILED, keyType, key, e.detail());
        continue;
      }
      context.emit(key.withColumns(columns));
    }
  }

  private void evaluate(Batch due, long[] times, OperatorContext context) throws IOException {
    Batch rows = waiting.stored().widen(due);
    Partitions partitions =
        functions.partition(read.widen(read.narrow(rows)), waiting.keysOf(due), times);
    emit(rows, partitions.places(), functions.evaluate(partitions), context);
  }

  /** If the job keeps failed rows, it finds each result that overflows by halving. */
  private void emit(
      Batch rows, int[] places, WindowFunction.Results results, OperatorContext context)
      throws IOException {
    List<Vector> columns = new ArrayList<>(rows.columns());
    try {
      columns.addAll(results.at(places));
    } catch (SegueException e) {
      if (!context.keepsFailedRows() || e.isFatal()) {
        throw e;
      } else if (rows.size() == 1) {
        context.reject(
            Rejection.FAILED, waiting.stored().schema(), waiting.stored().narrow(rows), e.detail());
      } else {
        int half = rows.size() / 2;
        emit(new RowRange(rows, 0, half).toBatch(), Arrays.copyOf(places, half), results, context);
        emit(
            new RowRange(rows, half, rows.size()).toBatch(),
            Arrays.copyOfRange(places, half, rows.size()),
            results,
            context);
      }
      return;
    }
    context.emit(rows.withColumns(columns));
  }
}
