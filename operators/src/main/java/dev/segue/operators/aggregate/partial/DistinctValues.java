package dev.segue.operators.aggregate.partial;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.operators.aggregate.group.CallArguments;
import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.step.Outbox;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.ArrayList;
import java.util.List;

/**
 * The values that a task's distinct counts have seen in each of its groups since they were last
 * sent.
 */
final class DistinctValues {
  private final List<CallArguments> counts = new ArrayList<>();
  private final List<RecentNumbers> recent = new ArrayList<>();

  /** Each is a count's number, a group's number and the value. */
  private final KeyTable values = new KeyTable(0);

  private final ByteWriter scratch = new ByteWriter(64);

  DistinctValues(List<Expression.Call> calls, ExpressionCompiler compiler) {
    for (Expression.Call call : calls) {
      counts.add(CallArguments.of(call, compiler));
      recent.add(new RecentNumbers());
    }
  }

  void add(Batch rows, int[] groupOfRow) {
    for (int number = 0; number < counts.size(); number++) {
      int[] passing = Vectors.range(0, rows.size());
      Batch arguments = counts.get(number).evaluate(rows, passing);
      Vector[] columns = arguments.columns().toArray(Vector[]::new);
      long[] numbers =
          columns.length == 1 && columns[0] instanceof LongVector longs ? longs.values() : null;
      RecentNumbers seen = recent.get(number);
      for (int row = 0; row < arguments.size(); row++) {
        int group = groupOfRow[passing[row]];
        if (numbers == null || (!columns[0].isNull(row) && seen.add(group, numbers[row]))) {
          add(number, group, columns, row);
        }
      }
    }
  }

  void check(Batch rows) {
    counts.forEach(count -> count.evaluate(rows, new int[rows.size()]));
  }

  int bytes() {
    return values.keyBytes();
  }

  /** Sends each value, under its key in the state, to where its group went, and forgets it. */
  void send(KeyTable groups, int[] hashes, Outbox outbox) {
    ByteReader value = new ByteReader(values.data());
    for (int id = 0; id < values.size(); id++) {
      value.reset(values.data(), values.start(id), values.length(id));
      int group = GroupKeys.writeValueKey(value, groups, scratch);
      outbox.to(hashes[group]).writeSized(scratch.array(), 0, scratch.size());
    }
    values.clear();
    recent.forEach(RecentNumbers::clear);
  }

  private void add(int number, int group, Vector[] arguments, int row) {
    scratch.resize(0);
    scratch.writeVarLong(number);
    scratch.writeVarLong(group);
    for (Vector argument : arguments) {
      if (argument.isNull(row)) {
        return;
      }
      ValueCodec.writeKey(argument, row, scratch);
    }
    values.add(scratch);
  }
}
