package dev.segue.operators.over;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.expression.ExpressionPrinter;
import dev.segue.spi.expression.Kernel;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.NullVector;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * {@code lag(x, offset, default, ignoreNulls)}. Its summary is the number of values that it holds,
 * and a queue of them.
 */
final class Lag implements WindowFunction {
  private final Kernel value;
  private final Kernel fallback;
  private final long offset;
  private final boolean ignoresNulls;
  private final StoredQueue earlier;
  private final VectorBuilder results;
  private final ByteWriter encoded = new ByteWriter(64);
  private final ByteReader view = new ByteReader(encoded.array());
  private Vector values = new NullVector(0);
  private Vector fallbacks = values;
  private long held;

  Lag(Expression.Call call, ExpressionCompiler compiler, PartitionState state) {
    List<Expression> arguments = call.arguments();
    if (arguments.isEmpty() || arguments.size() > 4) {
      throw new SegueException("write it as `lag(x[, offset[, default]])`");
    }
    value = compiler.compile(arguments.get(0));
    offset = arguments.size() > 1 ? offsetOf(compiler.evaluateConstant(arguments.get(1))) : 1;
    Expression written =
        arguments.size() > 2 ? arguments.get(2) : new Expression.Literal(Primitive.VOID, null);
    fallback = compiler.compile(new Expression.Cast(written, value.type(), false));
    ignoresNulls =
        arguments.size() > 3
            && Objects.equals(compiler.evaluateConstant(arguments.get(3)).value(), true);
    earlier = new StoredQueue(state, 0);
    results = VectorBuilder.of(value.type(), 1);
  }

  @Override
  public List<DataType> types() {
    return List.of(value.type());
  }

  @Override
  public String layout() {
    return StateTable.storedType(value.type()).toString();
  }

  @Override
  public void check(Batch rows) {
    value.evaluate(rows);
    fallback.evaluate(rows);
  }

  @Override
  public void begin(Partitions partitions) {
    values = value.evaluate(partitions.rows());
    fallbacks = fallback.evaluate(partitions.rows());
  }

  @Override
  public void restore(@Nullable ByteReader summary) {
    held = summary == null ? 0 : summary.readVarLong();
    earlier.restore(summary);
  }

  @Override
  public void advance(Partitions partitions, int from, int to) {
    for (int place = from; place < to; place++) {
      if (offset == 0) {
        results.appendFrom(values, place);
        continue;
      }
      boolean counts = !ignoresNulls || !values.isNull(place);
      if (held < offset) {
        results.appendFrom(fallbacks, place);
        held += counts ? 1 : 0;
      } else {
        ValueCodec.read(counts ? earlier.remove() : earlier.first(), results);
      }
      if (counts) {
        encoded.resize(0);
        ValueCodec.write(values, place, encoded);
        view.reset(encoded.array(), 0, encoded.size());
        earlier.add(0, view);
      }
    }
  }

  @Override
  public void save(ByteWriter summary) {
    summary.writeVarLong(held);
    earlier.save(summary);
  }

  @Override
  public Results end() {
    Vector all = results.build();
    return places -> List.of(all.select(places, places.length));
  }

  /** The value that the next row gets, if enough rows have come. */
  @Override
  public List<Vector> show() {
    if (held < offset || earlier.isEmpty()) {
      results.appendNull();
    } else {
      ValueCodec.read(earlier.first(), results);
    }
    return List.of(results.build());
  }

  private static long offsetOf(Expression.Literal offset) {
    if (!offset.type().isIntegral()
        || !(offset.value() instanceof Number rows)
        || rows.longValue() < 0) {
      throw new SegueException(
          "the offset of `lag` must be a whole number of rows, 0 or more, but it is `"
              + ExpressionPrinter.print(offset)
              + "`");
    }
    return rows.longValue();
  }
}
