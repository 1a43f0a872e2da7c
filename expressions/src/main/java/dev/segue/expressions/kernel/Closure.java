package dev.segue.expressions.kernel;

import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.RowSizes;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import dev.segue.spi.vector.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;

/** A compiled lambda. It runs on many elements at once, each with the columns of its own row. */
public final class Closure {
  /** The column numbers under which the body reads its parameters. */
  private final int[] parameters;

  private final KernelNode body;
  private final LambdaScope scope;

  /** The other columns that the body reads for each element. */
  private final BitSet captured = new BitSet();

  private final int width;

  public Closure(int[] parameters, LambdaScope scope, KernelNode body) {
    this.scope = scope;
    this.parameters = parameters;
    this.body = body;
    body.addColumns(captured);
    width =
        Math.max(
            captured.length(),
            Math.max(parameters[parameters.length - 1], scope.ownerColumn()) + 1);
    Arrays.stream(parameters).forEach(captured::clear);
    captured.clear(scope.ownerColumn());
  }

  public DataType type() {
    return body.type();
  }

  /** The same lambda with something done to its result, such as a cast. */
  public Closure andThen(UnaryOperator<KernelNode> change) {
    return new Closure(parameters, scope, change.apply(body));
  }

  void addColumns(BitSet into) {
    into.or(captured);
    into.or(scope.read());
  }

  /**
   * Gives a value for each row of the arguments.
   *
   * @param owners for each of those, its row of the call. They never descend
   */
  public Vector apply(KernelCall rows, int[] owners, Vector... arguments) {
    int count = arguments[0].size();
    // Repeating a row copies its arrays and maps, so only so many repeats may exist at once.
    List<Vector> copied = new ArrayList<>();
    for (int i = captured.nextSetBit(0); i >= 0; i = captured.nextSetBit(i + 1)) {
      if (rows.batch().column(i).type().isNested()) {
        copied.add(rows.batch().column(i));
      }
    }
    int end = copied.isEmpty() ? count : endOfPart(copied, owners, 0, count);
    if (end == count) {
      return evaluate(rows, owners, arguments);
    }
    VectorBuilder results = VectorBuilder.of(type(), count);
    for (int start = 0; start < count; start = end) {
      end = endOfPart(copied, owners, start, count);
      int[] part = Vectors.range(start, end);
      Vector values =
          evaluate(
              rows,
              Arrays.copyOfRange(owners, start, end),
              Arrays.stream(arguments)
                  .map(argument -> argument.select(part, part.length))
                  .toArray(Vector[]::new));
      for (int i = 0; i < part.length; i++) {
        results.appendFrom(values, i);
      }
    }
    return results.build();
  }

  private static int endOfPart(List<Vector> copied, int[] owners, int start, int count) {
    int end = start;
    long each = 0;
    for (long bytes = 0; end < count && bytes < RowSizes.BATCH_BYTES; end++) {
      if (end == start || owners[end] != owners[end - 1]) {
        each = RowSizes.of(copied, owners[end]);
      }
      bytes += each;
    }
    return end;
  }

  private Vector evaluate(KernelCall call, int[] owners, Vector[] arguments) {
    Batch outer = call.batch();
    int count = arguments[0].size();
    List<Vector> columns = new ArrayList<>(Collections.nCopies(width, new NullVector(count)));
    for (int i = captured.nextSetBit(0); i >= 0; i = captured.nextSetBit(i + 1)) {
      columns.set(i, outer.column(i).select(owners, count));
    }
    for (int i = 0; i < parameters.length; i++) {
      columns.set(parameters[i], arguments[i]);
    }
    if (!scope.read().isEmpty()) {
      long[] rows = new long[count];
      Arrays.setAll(rows, element -> owners[element]);
      columns.set(scope.ownerColumn(), new LongVector(Primitive.INT, count, rows, null));
    }
    scope.setRows(call);
    try {
      return body.evaluate(
          new Batch(List.of(), outer.size(), outer.origin())
              .select(owners, count)
              .withColumns(columns));
    } finally {
      scope.setRows(null);
    }
  }
}
