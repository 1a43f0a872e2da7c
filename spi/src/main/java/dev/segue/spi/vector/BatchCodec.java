package dev.segue.spi.vector;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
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

  /** The flags that lead a column of numbers or bytes. */
  private static final int HAS_NULLS = 1;

  private static final int HAS_DICTIONARY = 2;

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
      writeNulls(column, 0, out);
      out.writeLongs(longs.values(), size);
    } else if (column instanceof DoubleVector doubles) {
      writeNulls(column, 0, out);
      out.writeDoubles(doubles.values(), size);
    } else if (column instanceof BytesVector text) {
      writeBytes(text, out);
    } else if (!(column instanceof NullVector)) {
      for (int row = 0; row < size; row++) {
        ValueCodec.write(column, row, out);
      }
    }
  }

  /** A small dictionary is kept, which also spares whoever reads the rows from hashing each. */
  private static void writeBytes(BytesVector text, ByteWriter out) {
    int[] ids = text.ids();
    if (ids != null && text.slices().count() <= text.size() / 2) {
      writeNulls(text, HAS_DICTIONARY, out);
      writeDictionary(text, ids, out);
    } else {
      writeNulls(text, 0, out);
      writeEach(text, out);
    }
  }

  /** Writes the entries that some row has, and then each row's number among those. */
  private static void writeDictionary(BytesVector text, int[] ids, ByteWriter out) {
    int[] numbers = new int[text.slices().count()];
    Arrays.fill(numbers, -1);
    int[] firstRows = new int[numbers.length];
    int used = 0;
    for (int row = 0; row < text.size(); row++) {
      if (numbers[ids[row]] < 0) {
        firstRows[used] = row;
        numbers[ids[row]] = used++;
      }
    }
    out.writeVarLong(used);
    writeEach(text.select(firstRows, used), out);
    for (int row = 0; row < text.size(); row++) {
      out.writeVarLong(numbers[ids[row]]);
    }
  }

  private static void writeEach(BytesVector text, ByteWriter out) {
    for (int row = 0; row < text.size(); row++) {
      out.writeSized(text.data(), text.start(row), text.length(row));
    }
  }

  private static Vector readColumn(DataType type, int size, ByteReader in) {
    if (type == Primitive.VOID) {
      return new NullVector(size);
    } else if (Values.isLong(type)) {
      boolean[] nulls = readNulls(in.readByte(), size, in);
      return new LongVector(type, size, readLongs(size, in), nulls);
    } else if (type.isFloating()) {
      boolean[] nulls = readNulls(in.readByte(), size, in);
      double[] values = new double[size];
      words(size, in).asDoubleBuffer().get(values);
      return new DoubleVector(type, size, values, nulls);
    } else if (Values.isBytes(type)) {
      return readBytes(type, size, in);
    }
    VectorBuilder builder = VectorBuilder.of(type, size);
    for (int row = 0; row < size; row++) {
      ValueCodec.read(in, builder);
    }
    return builder.build();
  }

  private static Vector readBytes(DataType type, int size, ByteReader in) {
    int flags = in.readByte();
    boolean[] nulls = readNulls(flags, size, in);
    if ((flags & HAS_DICTIONARY) == 0) {
      return new BytesVector(type, size, readSlices(size, in), null, nulls);
    }
    Slices entries = readSlices(in.readVarInt(), in);
    int[] ids = new int[size];
    for (int row = 0; row < size; row++) {
      ids[row] = in.readVarInt();
    }
    return new BytesVector(type, size, entries, ids, nulls);
  }

  private static Slices readSlices(int count, ByteReader in) {
    int[] starts = new int[count];
    int[] lengths = new int[count];
    for (int entry = 0; entry < count; entry++) {
      lengths[entry] = in.readVarInt();
      starts[entry] = in.skip(lengths[entry]);
    }
    return new Slices(in.array(), starts, lengths, count);
  }

  private static void writeNulls(Vector column, int otherFlags, ByteWriter out) {
    boolean[] nulls = column.nulls();
    out.writeByte(otherFlags | (nulls == null ? 0 : HAS_NULLS));
    for (int row = 0; nulls != null && row < column.size(); row++) {
      out.writeByte(nulls[row] ? 1 : 0);
    }
  }

  private static boolean @Nullable [] readNulls(int flags, int size, ByteReader in) {
    if ((flags & HAS_NULLS) == 0) {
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
