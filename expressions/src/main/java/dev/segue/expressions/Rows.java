package dev.segue.expressions;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.Limits;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.ArrayBuilder;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Origin;
import dev.segue.spi.vector.Slices;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import dev.segue.spi.vector.Vectors;
import dev.segue.spi.vector.WideDecimalVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** One evaluation of a function: its arguments, and which of its results are null. */
final class Rows {
  /** Writes one row's text or bytes. */
  @FunctionalInterface
  interface TextWriter {
    void write(int row, ByteWriter out);
  }

  private final DataType type;
  private final List<Vector> arguments;
  private final Batch batch;
  private final Blame blame;
  private boolean @Nullable [] nulls;
  private boolean ownsNulls;

  /** Starts with no null results. The batch gives only the number of rows and their origin. */
  Rows(DataType type, List<Vector> arguments, Batch batch, Blame blame) {
    this.type = type;
    this.arguments = arguments;
    this.batch = batch;
    this.blame = blame;
  }

  /** Makes the result null wherever an argument is. */
  Rows propagateNulls() {
    for (Vector argument : arguments) {
      nulls = Views.eitherNull(nulls, argument.nulls(), size());
    }
    return this;
  }

  int size() {
    return batch.size();
  }

  /** The type of the result. */
  DataType type() {
    return type;
  }

  Blame blame() {
    return blame;
  }

  List<Vector> arguments() {
    return arguments;
  }

  Vector argument(int index) {
    return arguments.get(index);
  }

  long[] longs(int argument) {
    return ((LongVector) arguments.get(argument)).values();
  }

  double[] doubles(int argument) {
    return ((DoubleVector) arguments.get(argument)).values();
  }

  BytesVector bytes(int argument) {
    return (BytesVector) arguments.get(argument);
  }

  /** One value of a whole-number or decimal argument. */
  BigDecimal decimal(int argument, int row) {
    return Decimals.at(arguments.get(argument), row);
  }

  boolean @Nullable [] nulls() {
    return nulls;
  }

  boolean isNull(int row) {
    return nulls != null && nulls[row];
  }

  /** Makes a result null, and returns something to store under it. */
  long setNull(int row) {
    if (nulls == null || !ownsNulls) {
      nulls = nulls == null ? new boolean[size()] : Arrays.copyOf(nulls, size());
      ownsNulls = true;
    }
    nulls[row] = true;
    return 0;
  }

  /**
   * Stops the query, unless the row is null anyway or this is a {@code try_} form. So a loop may
   * run over whatever stands under nulls. Returns something to store under the null.
   */
  long fail(int row, String problem) {
    if (isNull(row) || blame.outcome() == Blame.Outcome.NULL) {
      return setNull(row);
    }
    SegueException error = blame.error(arguments, row, problem);
    Origin origin = batch.origin();
    throw origin == null ? error : error.withNote("The row is from " + origin.describe(row) + ".");
  }

  /** Stops a function that would blow a value up beyond the limit on a record. */
  void checkLength(int row, long length) {
    if (length > Limits.TEXT_RECORD_BYTES) {
      throw blame.error(
          arguments,
          row,
          "the result passes the limit of " + (Limits.TEXT_RECORD_BYTES >> 20) + " MiB on a value");
    }
  }

  /** The sentences for a problem that a {@code try_} form gets past. */
  static String advise(String problem, String lenientForm) {
    return problem + ". Use `" + lenientForm + "` to get null instead.";
  }

  Vector result(long[] values) {
    return new LongVector(type, size(), values, nulls);
  }

  Vector result(double[] values) {
    return new DoubleVector(type, size(), values, nulls);
  }

  /** Computes the rows that are not null, for a type that is stored as longs. */
  Vector eachLong(IntToLongFunction function) {
    long[] values = new long[size()];
    for (int row = 0; row < values.length; row++) {
      if (!isNull(row)) {
        values[row] = function.applyAsLong(row);
      }
    }
    return result(values);
  }

  Vector eachBoolean(IntPredicate test) {
    long[] values = new long[size()];
    for (int row = 0; row < values.length; row++) {
      values[row] = !isNull(row) && test.test(row) ? 1 : 0;
    }
    return result(values);
  }

  Vector eachDouble(IntToDoubleFunction function) {
    double[] values = new double[size()];
    for (int row = 0; row < values.length; row++) {
      if (!isNull(row)) {
        double value = function.applyAsDouble(row);
        values[row] = type == Primitive.FLOAT ? (float) value : value;
      }
    }
    return result(values);
  }

  /**
   * Computes decimals, rounds them half up to the result's scale, and checks that they fit. The
   * function gives null for a row that it has made null.
   */
  Vector eachDecimal(String overflow, IntFunction<@Nullable BigDecimal> function) {
    DecimalType decimal = (DecimalType) type;
    BigDecimal[] values = new BigDecimal[size()];
    for (int row = 0; row < values.length; row++) {
      BigDecimal exact = isNull(row) ? null : function.apply(row);
      values[row] =
          exact == null ? BigDecimal.ZERO : exact.setScale(decimal.scale(), RoundingMode.HALF_UP);
      if (values[row].precision() > decimal.precision()) {
        values[row] = BigDecimal.valueOf(fail(row, overflow));
      }
    }
    return decimal.isCompact()
        ? eachLong(row -> values[row].scaleByPowerOfTen(decimal.scale()).longValue())
        : new WideDecimalVector(type, size(), values, nulls);
  }

  Vector eachText(TextWriter writer) {
    int[] starts = new int[size()];
    int[] lengths = new int[size()];
    ByteWriter out = new ByteWriter(16 * size());
    for (int row = 0; row < starts.length; row++) {
      if (!isNull(row)) {
        starts[row] = out.size();
        writer.write(row, out);
        lengths[row] = out.size() - starts[row];
      }
    }
    return new BytesVector(
        type, size(), new Slices(out.array(), starts, lengths, size()), null, nulls);
  }

  /**
   * Takes a piece of each of a vector's values without copying it. The function gives a {@link
   * #slice}.
   */
  Vector eachSlice(BytesVector source, IntToLongFunction function) {
    int[] starts = new int[size()];
    int[] lengths = new int[size()];
    for (int row = 0; row < starts.length; row++) {
      if (!isNull(row)) {
        long slice = function.applyAsLong(row);
        starts[row] = (int) (slice >>> Integer.SIZE);
        lengths[row] = (int) slice;
      }
    }
    return new BytesVector(
        type, size(), new Slices(source.data(), starts, lengths, size()), null, nulls);
  }

  static long slice(int start, int end) {
    return (long) start << Integer.SIZE | Math.max(0, end - start);
  }

  /**
   * Takes one of a vector's values for each row. The function gives its position, or -1 for null.
   */
  Vector eachPosition(Vector source, IntUnaryOperator function) {
    int[] positions = new int[size()];
    int found = -1;
    for (int row = 0; row < positions.length; row++) {
      positions[row] = isNull(row) ? -1 : function.applyAsInt(row);
      found = Math.max(found, positions[row]);
    }
    if (found < 0) {
      return Vectors.nulls(type, size());
    }
    for (int row = 0; row < positions.length; row++) {
      if (positions[row] < 0) {
        positions[row] = found;
        setNull(row);
      }
    }
    return Views.masked(source.select(positions, positions.length), nulls);
  }

  /** Builds arrays. The function appends a row's elements. */
  Vector eachArray(ObjIntConsumer<VectorBuilder> function) {
    ArrayBuilder arrays = new ArrayBuilder((ArrayType) type, size());
    for (int row = 0; row < size(); row++) {
      if (!isNull(row)) {
        function.accept(arrays.elements(), row);
      }
      arrays.endRow();
    }
    return Views.masked(arrays.build(), nulls);
  }
}
