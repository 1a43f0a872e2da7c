package dev.segue.formats.parquet.write;

import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyWords;
import dev.segue.spi.type.DecimalType;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.WideDecimalVector;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LongSummaryStatistics;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Tracks the least and greatest value of a column chunk, in the order of its type. */
abstract class ChunkBounds {
  static ChunkBounds of(StoredSchema.Column column) {
    return switch (column.physical()) {
      case BOOLEAN, INT32, INT64 -> new OfLongs(column);
      case FLOAT, DOUBLE -> new OfDoubles(column);
      case BYTE_ARRAY -> new OfBytes();
      default -> new OfDecimals(column);
    };
  }

  /** Takes in at least one value, and no nulls. */
  abstract void add(Vector values);

  /** States the bounds, if it can. Some value must have been added. */
  abstract void describe(Statistics statistics);

  /** States the two values of a vector as the bounds. */
  static void describe(Statistics statistics, Type physical, Vector bounds) {
    ByteWriter bytes = new ByteWriter(0);
    PlainEncoder.write(physical, bounds, bytes);
    int second = bytes.size() / 2;
    int width = physical == Type.BOOLEAN ? 1 : second;
    statistics.setMin_value(Arrays.copyOf(bytes.array(), width));
    statistics.setMax_value(Arrays.copyOfRange(bytes.array(), second, second + width));
  }

  private static final class OfLongs extends ChunkBounds {
    private final StoredSchema.Column column;
    private long least = Long.MAX_VALUE;
    private long greatest = Long.MIN_VALUE;

    OfLongs(StoredSchema.Column column) {
      this.column = column;
    }

    @Override
    void add(Vector values) {
      long[] longs = ((LongVector) values).values();
      long low = least;
      long high = greatest;
      for (int i = 0; i < values.size(); i++) {
        low = Math.min(low, longs[i]);
        high = Math.max(high, longs[i]);
      }
      least = low;
      greatest = high;
    }

    @Override
    void describe(Statistics statistics) {
      describe(
          statistics,
          column.physical(),
          new LongVector(column.type(), 2, new long[] {least, greatest}, null));
    }
  }

  private static final class OfDoubles extends ChunkBounds {
    private final StoredSchema.Column column;
    private double least = Double.POSITIVE_INFINITY;
    private double greatest = Double.NEGATIVE_INFINITY;

    OfDoubles(StoredSchema.Column column) {
      this.column = column;
    }

    @Override
    void add(Vector values) {
      double[] doubles = ((DoubleVector) values).values();
      for (int i = 0; i < values.size(); i++) {
        least = Math.min(least, doubles[i]);
        greatest = Math.max(greatest, doubles[i]);
      }
    }

    /** Readers disagree on where NaN sorts, so it leaves no bounds. Zeros span both signs. */
    @Override
    void describe(Statistics statistics) {
      if (!Double.isNaN(least)) {
        double[] bounds = {least == 0 ? -0.0 : least, greatest == 0 ? 0.0 : greatest};
        describe(statistics, column.physical(), new DoubleVector(column.type(), 2, bounds, null));
      }
    }
  }

  private static final class OfDecimals extends ChunkBounds {
    private final StoredSchema.Column column;
    private BigDecimal least = BigDecimal.TEN.pow(DecimalType.MAX_PRECISION);
    private BigDecimal greatest = least.negate();

    OfDecimals(StoredSchema.Column column) {
      this.column = column;
    }

    @Override
    void add(Vector values) {
      WideDecimalVector candidates = (WideDecimalVector) values;
      long[] small = candidates.unscaled();
      if (small != null) {
        LongSummaryStatistics range = Arrays.stream(small, 0, values.size()).summaryStatistics();
        candidates =
            new WideDecimalVector(
                column.type(), 2, new long[] {range.getMin(), range.getMax()}, null);
      }
      BigDecimal[] decimals = candidates.values();
      for (int i = 0; i < candidates.size(); i++) {
        least = least.min(decimals[i]);
        greatest = greatest.max(decimals[i]);
      }
    }

    @Override
    void describe(Statistics statistics) {
      describe(
          statistics,
          column.physical(),
          new WideDecimalVector(column.type(), 2, new BigDecimal[] {least, greatest}, null));
    }
  }

  /** Most values are settled by their first eight bytes, compared as one number. */
  private static final class OfBytes extends ChunkBounds {
    private static final int LONGEST_STATED = 512;

    private byte @Nullable [] least;
    private byte[] greatest = {};
    private long leastPrefix = Long.MAX_VALUE;
    private long greatestPrefix = Long.MIN_VALUE;

    @Override
    void add(Vector values) {
      BytesVector strings = (BytesVector) values;
      byte[] data = strings.data();
      for (int i = 0; i < strings.size(); i++) {
        int start = strings.start(i);
        int length = strings.length(i);
        // With its sign flipped, it sorts as a signed number.
        long prefix = KeyWords.head(data, start, length) ^ Long.MIN_VALUE;
        if (prefix <= leastPrefix || prefix >= greatestPrefix) {
          compare(data, start, start + Math.min(length, LONGEST_STATED + 1), prefix);
        }
      }
    }

    @Override
    void describe(Statistics statistics) {
      if (least != null && least.length <= LONGEST_STATED && greatest.length <= LONGEST_STATED) {
        statistics.setMin_value(least).setMax_value(greatest);
      }
    }

    private void compare(byte[] data, int start, int end, long prefix) {
      if (least == null || Arrays.compareUnsigned(data, start, end, least, 0, least.length) < 0) {
        least = Arrays.copyOfRange(data, start, end);
        leastPrefix = prefix;
      }
      if (Arrays.compareUnsigned(data, start, end, greatest, 0, greatest.length) > 0) {
        greatest = Arrays.copyOfRange(data, start, end);
        greatestPrefix = prefix;
      }
    }
  }
}
