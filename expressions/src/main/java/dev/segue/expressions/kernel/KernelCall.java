package dev.segue.expressions.kernel;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.Limits;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.ArrayBuilder;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesBuilder;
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
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One evaluation of a function on a batch: its argument vectors, its null results, and loops that
 * build the result.
 */
public final class KernelCall {
  /** Writes one row's text or bytes. */
  @FunctionalInterface
  public interface TextWriter {
    void write(int row, ByteWriter out);
  }

  /** The most that the values which one call blows up may take together. */
  private static final long MOST_BATCH_BYTES =
      Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 4);

  private final DataType type;
  private final List<Vector> arguments;
  private final Batch batch;
  private final FailurePolicy onFailure;
  private boolean @Nullable [] nulls;
  private boolean ownsNulls;
  private long reserved;

  /** Starts with no null results. The batch gives only the number of rows and their origin. */
  public KernelCall(DataType type, List<Vector> arguments, Batch batch, FailurePolicy onFailure) {
    this.type = type;
    this.arguments = arguments;
    this.batch = batch;
    this.onFailure = onFailure;
  }

  /** Makes the result null wherever an argument is. */
  public KernelCall propagateNulls() {
    for (Vector argument : arguments) {
      nulls = Vectors.eitherNull(nulls, argument.nulls(), size());
    }
    return this;
  }

  public int size() {
    return batch.size();
  }

  /** Where the rows were read, if that is known. */
  public @Nullable Origin origin() {
    return batch.origin();
  }

  /** The type of the result. */
  public DataType type() {
    return type;
  }

  public FailurePolicy onFailure() {
    return onFailure;
  }

  public List<Vector> arguments() {
    return arguments;
  }

  public Vector argument(int index) {
    return arguments.get(index);
  }

  public long[] longs(int argument) {
    return ((LongVector) arguments.get(argument)).values();
  }

  public double[] doubles(int argument) {
    return ((DoubleVector) arguments.get(argument)).values();
  }

  public BytesVector bytes(int argument) {
    return (BytesVector) arguments.get(argument);
  }

  public String string(int argument, int row) {
    return bytes(argument).string(row);
  }

  /** One value of an {@code int} argument. */
  public int integer(int argument, int row) {
    return (int) longs(argument)[row];
  }

  /** The elements of all of an argument's arrays. */
  public Vector elements(int argument) {
    return ((ArrayVector) arguments.get(argument)).elements();
  }

  /** Where a row's elements or entries start. */
  public int start(int argument, int row) {
    return Elements.offsetsOf(arguments.get(argument))[row];
  }

  /** Where a row's elements or entries end. */
  public int end(int argument, int row) {
    return start(argument, row + 1);
  }

  /** The same call on one of its rows, with another first argument. */
  public KernelCall single(int row, Vector first) {
    int[] only = {row};
    List<Vector> selected = new ArrayList<>(List.of(first));
    arguments.stream().skip(1).forEach(argument -> selected.add(argument.select(only, 1)));
    return new KernelCall(
        type, selected, new Batch(List.of(), size(), origin()).select(only, 1), onFailure);
  }

  Batch batch() {
    return batch;
  }

  /** Makes the result null wherever one argument is. */
  public KernelCall propagateNulls(int argument) {
    nulls = Vectors.eitherNull(nulls, arguments.get(argument).nulls(), size());
    ownsNulls = false;
    return this;
  }

  /** Some values as the result, but for the rows that are null. */
  public Vector masked(Vector values) {
    return Vectors.masked(values, nulls);
  }

  /** One value of a whole-number or decimal argument. */
  public BigDecimal decimal(int argument, int row) {
    return Decimals.at(arguments.get(argument), row);
  }

  public boolean @Nullable [] nulls() {
    return nulls;
  }

  public boolean isNull(int row) {
    return nulls != null && nulls[row];
  }

  /** Makes a result null, and returns something to store under it. */
  public long setNull(int row) {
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
  public long fail(int row, String problem) {
    if (isNull(row) || onFailure.outcome() == FailurePolicy.Outcome.NULL) {
      return setNull(row);
    }
    SegueException error = onFailure.error(arguments, row, problem);
    Origin origin = batch.origin();
    throw origin == null ? error : error.withNote("The row is from " + origin.describe(row) + ".");
  }

  /** Stops a function that would blow a value up beyond the limit on a record. */
  public void checkLength(int row, long length) {
    if (length > Limits.TEXT_RECORD_BYTES) {
      throw onFailure.error(
          arguments,
          row,
          "the result passes the limit of " + (Limits.TEXT_RECORD_BYTES >> 20) + " MiB on a value");
    }
  }

  /** Announces a value that may be far larger than the arguments, before it takes any memory. */
  public void reserve(int row, long count, long bytesEach) {
    long bytes = (long) ((double) Math.max(0, count) * bytesEach);
    checkLength(row, bytes);
    reserved += bytes;
    if (reserved > MOST_BATCH_BYTES) {
      throw onFailure.error(
          arguments,
          row,
          "the results for "
              + size()
              + " rows pass the limit of "
              + (MOST_BATCH_BYTES >> 20)
              + " MiB. Lower the source's rate limit, or give Java more memory.");
    }
  }

  /** The sentences for a problem that a {@code try_} form gets past. */
  public static String advise(String problem, String lenientForm) {
    return problem + ". Use `" + lenientForm + "` to get null instead.";
  }

  public Vector result(long[] values) {
    return new LongVector(type, size(), values, nulls);
  }

  public Vector result(double[] values) {
    return new DoubleVector(type, size(), values, nulls);
  }

  /** Computes the rows that are not null, for a type that is stored as longs. */
  public Vector eachLong(IntToLongFunction function) {
    long[] values = new long[size()];
    for (int row = 0; row < values.length; row++) {
      if (!isNull(row)) {
        values[row] = function.applyAsLong(row);
      }
    }
    return result(values);
  }

  /** As {@link #eachLong}, where an overflow or a time that does not exist fails its row. */
  public Vector eachExact(IntToLongFunction function) {
    return eachLong(
        row -> {
          try {
            return function.applyAsLong(row);
          } catch (ArithmeticException e) {
            return fail(row, "the result overflows " + type);
          } catch (DateTimeException e) {
            return fail(row, String.valueOf(e.getMessage()));
          }
        });
  }

  /**
   * Computes objects, for functions whose speed matters little. An {@link IllegalArgumentException}
   * fails its row.
   */
  public Vector eachValue(IntFunction<@Nullable Object> function) {
    VectorBuilder values = VectorBuilder.of(type, size());
    for (int row = 0; row < size(); row++) {
      try {
        values.appendValue(isNull(row) ? null : function.apply(row));
      } catch (IllegalArgumentException e) {
        fail(row, String.valueOf(e.getMessage()));
        values.appendNull();
      }
    }
    return values.build();
  }

  public Vector eachBoolean(IntPredicate test) {
    long[] values = new long[size()];
    for (int row = 0; row < values.length; row++) {
      values[row] = !isNull(row) && test.test(row) ? 1 : 0;
    }
    return result(values);
  }

  public Vector eachDouble(IntToDoubleFunction function) {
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
  public Vector eachDecimal(String overflow, IntFunction<@Nullable BigDecimal> function) {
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

  public Vector eachText(TextWriter writer) {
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
   * Gives each row some text. Neighbours for which the function gives the same array share one
   * entry.
   */
  public Vector eachSharedText(IntFunction<byte[]> function) {
    BytesBuilder entries = new BytesBuilder(type, 16);
    byte[] latest = {};
    entries.append(latest);
    int[] ids = new int[size()];
    for (int row = 0; row < ids.length; row++) {
      byte[] text = isNull(row) ? latest : function.apply(row);
      if (text != latest) {
        entries.append(text);
        latest = text;
      }
      ids[row] = entries.size() - 1;
    }
    return new BytesVector(type, size(), ((BytesVector) entries.build()).slices(), ids, nulls);
  }

  /**
   * Takes a piece of each of a vector's values without copying it. The function gives a {@link
   * #slice}.
   */
  public Vector eachSlice(BytesVector source, IntToLongFunction function) {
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

  public static long slice(int start, int end) {
    return (long) start << Integer.SIZE | Math.max(0, end - start);
  }

  /**
   * Takes one of a vector's values for each row. The function gives its position, or -1 for null.
   */
  public Vector eachPosition(Vector source, IntUnaryOperator function) {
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
    return Vectors.masked(source.select(positions, positions.length), nulls);
  }

  /** Builds arrays. The function appends a row's elements. */
  public Vector eachArray(ObjIntConsumer<VectorBuilder> function) {
    ArrayBuilder arrays = new ArrayBuilder((ArrayType) type, size());
    for (int row = 0; row < size(); row++) {
      if (!isNull(row)) {
        function.accept(arrays.elements(), row);
      }
      arrays.endRow();
    }
    return Vectors.masked(arrays.build(), nulls);
  }
}
