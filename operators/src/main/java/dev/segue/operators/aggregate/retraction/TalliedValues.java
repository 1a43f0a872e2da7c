package dev.segue.operators.aggregate.retraction;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.expressions.kernel.SortKey;
import dev.segue.operators.aggregate.group.CallArguments;
import dev.segue.operators.aggregate.group.GroupKeys;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.step.Outbox;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.Vectors;
import java.util.Arrays;
import java.util.List;

/**
 * The values that a task's tallies have seen in each of its groups, each with its puts less its
 * deletes.
 */
final class TalliedValues {
  private final List<RetractableMeasures.Tally> tallies;
  private final List<CallArguments> arguments;

  /** Each is a tally's number, a group's number, and the value as the state's key has it. */
  private final KeyTable values = new KeyTable(64);

  /** By value, the bytes from which it can be read back. A distinct count needs none. */
  private final ByteWriter readable = new ByteWriter(64);

  private int[] readableEnds = new int[65];
  private long[] netRows = new long[64];
  private final ByteWriter scratch = new ByteWriter(64);

  TalliedValues(List<RetractableMeasures.Tally> tallies, ExpressionCompiler compiler) {
    this.tallies = tallies;
    arguments = tallies.stream().map(tally -> CallArguments.of(typed(tally), compiler)).toList();
  }

  void add(Batch rows, int[] groupOfRow) {
    for (int number = 0; number < tallies.size(); number++) {
      int[] passing = Vectors.range(0, rows.size());
      Batch evaluated = arguments.get(number).evaluate(rows, passing);
      Vector[] columns = evaluated.columns().toArray(Vector[]::new);
      for (int row = 0; row < evaluated.size(); row++) {
        add(number, groupOfRow[passing[row]], columns, row, rows.isDelete(passing[row]) ? -1 : 1);
      }
    }
  }

  void check(Batch rows) {
    arguments.forEach(each -> each.evaluate(rows, new int[rows.size()]));
  }

  int size() {
    return values.size();
  }

  int bytes() {
    return values.keyBytes();
  }

  /** Sends each value whose number has changed to where its group went, and forgets them all. */
  void send(KeyTable groups, int[] hashes, Outbox outbox) {
    ByteReader value = new ByteReader(values.data());
    for (int id = 0; id < values.size(); id++) {
      if (netRows[id] != 0) {
        value.reset(values.data(), values.start(id), values.length(id));
        int group = GroupKeys.writeValueKey(value, groups, scratch);
        ByteWriter message = outbox.to(hashes[group]);
        message.writeSized(scratch.array(), 0, scratch.size());
        message.writeZigZag(netRows[id]);
        message.writeSized(
            readable.array(), readableEnds[id], readableEnds[id + 1] - readableEnds[id]);
        netRows[id] = 0;
      }
    }
    values.clear();
    readable.resize(0);
  }

  private void add(int number, int group, Vector[] columns, int row, int sign) {
    RetractableMeasures.Result result = tallies.get(number).result();
    scratch.resize(0);
    scratch.writeVarLong(number);
    scratch.writeVarLong(group);
    for (Vector column : columns) {
      if (column.isNull(row)) {
        return;
      } else if (result == RetractableMeasures.Result.COUNT) {
        ValueCodec.writeKey(column, row, scratch);
      } else {
        SortKey.write(column, row, result == RetractableMeasures.Result.GREATEST, scratch);
      }
    }
    int unseen = values.size();
    int id = values.add(scratch);
    if (id == unseen) {
      if (id == netRows.length) {
        netRows = Arrays.copyOf(netRows, 2 * id);
        readableEnds = Arrays.copyOf(readableEnds, 2 * id + 1);
      }
      if (result != RetractableMeasures.Result.COUNT) {
        ValueCodec.writeKey(columns[0], row, readable);
      }
      readableEnds[id + 1] = readable.size();
    }
    netRows[id] += sign;
  }

  /** A call whose argument has the type of its result, as {@code bool_and} of text needs. */
  private static Expression.Call typed(RetractableMeasures.Tally tally) {
    Expression.Call call = tally.call();
    return tally.result() == RetractableMeasures.Result.COUNT
        ? call
        : new Expression.Call(
            call.name(),
            List.of(new Expression.Cast(call.arguments().get(0), tally.type(), false)),
            false,
            call.filter());
  }
}
