package dev.segue.spi.vector;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whole batches as bytes: for spilling, for a cluster's shuffle, and for rows that are staged in a
 * checkpoint.
 */
public final class BatchCodec {
  private static final int NO_ORIGIN = 0;
  private static final int ORIGIN = 1;
  private static final int ORIGIN_WITH_POSITIONS = 2;

  private BatchCodec() {}

  public static byte[] encode(Batch batch) {
    ByteWriter out = new ByteWriter((int) Math.min(1 << 24, batch.estimateBytes() + 256));
    out.writeVarLong(batch.size());
    out.writeVarLong(batch.columns().size());
    for (Vector column : batch.columns()) {
      out.writeString(column.type().toString());
      writeColumn(column, out);
    }
    Origin origin = batch.origin();
    out.writeByte(
        origin == null ? NO_ORIGIN : origin.positions() == null ? ORIGIN : ORIGIN_WITH_POSITIONS);
    if (origin != null) {
      out.writeString(origin.lane());
      out.writeString(origin.unit());
      out.writeString(origin.source());
      out.writeVarLong(origin.split());
      if (origin.positions() != null) {
        out.writeLongs(origin.positions(), batch.size());
      }
    }
    if (batch.kinds() != null) {
      batch.kinds().write(batch.size(), out);
    }
    return out.toByteArray();
  }

  /** Reads a batch, whose text stays in the given array. */
  public static Batch decode(byte[] bytes) {
    ByteReader in = new ByteReader(bytes);
    int size = in.readVarInt();
    List<Vector> columns = new ArrayList<>();
    for (int left = in.readVarInt(); left > 0; left--) {
      columns.add(readColumn(TypeParser.parseType(in.readString()), size, in));
    }
    Origin origin = readOrigin(size, in);
    return new Batch(columns, size, origin, in.hasMore() ? RowKinds.read(size, in) : null);
  }

  private static @Nullable Origin readOrigin(int size, ByteReader in) {
    int kind = in.readByte();
    if (kind == NO_ORIGIN) {
      return null;
    }
    String lane = in.readString();
    String unit = in.readString();
    String source = in.readString();
    int split = in.readVarInt();
    return new Origin(lane, unit, kind == ORIGIN ? null : readLongs(size, in), source, split);
  }

  private static void writeColumn(Vector column, ByteWriter out) {
    int size = column.size();
    if (column instanceof LongVector longs) {
      writeNulls(column, out);
      out.writeLongs(longs.values(), size);
    } else if (column instanceof DoubleVector doubles) {
      writeNulls(column, out);
      out.writeDoubles(doubles.values(), size);
    } else if (column instanceof BytesVector text) {
      writeNulls(column, out);
      for (int row = 0; row < size; row++) {
        out.writeSized(text.data(), text.start(row), text.length(row));
      }
    } else if (!(column instanceof NullVector)) {
      for (int row = 0; row < size; row++) {
        ValueCodec.write(column, row, out);
      }
    }
  }

  private static Vector readColumn(DataType type, int size, ByteReader in) {
    if (type == Primitive.VOID) {
      return new NullVector(size);
    } else if (Values.isLong(type)) {
      boolean[] nulls = readNulls(size, in);
      return new LongVector(type, size, readLongs(size, in), nulls);
    } else if (type.isFloating()) {
      boolean[] nulls = readNulls(size, in);
      double[] values = new double[size];
      words(size, in).asDoubleBuffer().get(values);
      return new DoubleVector(type, size, values, nulls);
    } else if (Values.isBytes(type)) {
      boolean[] nulls = readNulls(size, in);
      int[] starts = new int[size];
      int[] lengths = new int[size];
      for (int row = 0; row < size; row++) {
        lengths[row] = in.readVarInt();
        starts[row] = in.skip(lengths[row]);
      }
      return new BytesVector(
          type, size, new Slices(in.array(), starts, lengths, size), null, nulls);
    }
    VectorBuilder builder = VectorBuilder.of(type, size);
    for (int row = 0; row < size; row++) {
      ValueCodec.read(in, builder);
    }
    return builder.build();
  }

  private static void writeNulls(Vector column, ByteWriter out) {
    boolean[] nulls = column.nulls();
    out.writeByte(nulls == null ? 0 : 1);
    for (int row = 0; nulls != null && row < column.size(); row++) {
      out.writeByte(nulls[row] ? 1 : 0);
    }
  }

  private static boolean @Nullable [] readNulls(int size, ByteReader in) {
    if (in.readByte() == 0) {
      return null;
    }
    boolean[] nulls = new boolean[size];
    for (int row = 0; row < size; row++) {
      nulls[row] = in.readByte() != 0;
    }
    return nulls;
  }

  private static long[] readLongs(int size, ByteReader in) {
    long[] values = new long[size];
    words(size, in).asLongBuffer().get(values);
    return values;
  }

  private static ByteBuffer words(int count, ByteReader in) {
    int bytes = count * Long.BYTES;
    return ByteBuffer.wrap(in.array(), in.skip(bytes), bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
