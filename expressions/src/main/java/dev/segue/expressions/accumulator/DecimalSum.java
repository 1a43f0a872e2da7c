package dev.segue.expressions.accumulator;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import dev.segue.spi.vector.WideDecimalVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;

/**
 * Sums wide decimals exactly. Its bytes are the count and then, unless that is zero, the unscaled
 * sum's length and its big-endian two's complement.
 */
sealed class DecimalSum implements Accumulator permits SignedDecimalSum {
  private final Total total;
  private final int scale;
  private final DataType type;
  private long[] counts = {};
  private BigDecimal[] sums = {};

  DecimalSum(Total total, int scale, DataType type) {
    this.total = total;
    this.scale = scale;
    this.type = type;
  }

  @Override
  public void grow(int capacity) {
    sums = Arrays.copyOf(sums, capacity);
    Arrays.fill(sums, counts.length, capacity, BigDecimal.ZERO);
    counts = Arrays.copyOf(counts, capacity);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    WideDecimalVector values = (WideDecimalVector) arguments.column(0);
    for (int row = 0; row < arguments.size(); row++) {
      if (!values.isNull(row)) {
        add(groups[row], 1, values.values()[row]);
      }
    }
  }

  final void add(int group, long count, BigDecimal sum) {
    counts[group] += count;
    sums[group] = sums[group].add(sum);
  }

  @Override
  public void write(int group, ByteWriter out) {
    out.writeVarLong(counts[group]);
    if (counts[group] > 0) {
      writeSum(group, out);
    }
  }

  @Override
  public void merge(int group, ByteReader in) {
    long count = in.readVarLong();
    if (count > 0) {
      add(group, count, readSum(in));
    }
  }

  @Override
  public Vector finish(int[] groups, int count) {
    VectorBuilder results = VectorBuilder.of(type, count);
    for (int i = 0; i < count; i++) {
      if (counts[groups[i]] == 0) {
        results.appendNull();
      } else {
        total.append(sums[groups[i]], counts[groups[i]], results);
      }
    }
    return results.build();
  }

  @Override
  public Accumulator signed() {
    return new SignedDecimalSum(total, scale, type);
  }

  final long countOf(int group) {
    return counts[group];
  }

  final void writeSum(int group, ByteWriter out) {
    byte[] digits = sums[group].setScale(scale).unscaledValue().toByteArray();
    out.writeSized(digits, 0, digits.length);
  }

  final BigDecimal readSum(ByteReader in) {
    int length = in.readVarInt();
    return new BigDecimal(new BigInteger(in.array(), in.skip(length), length), scale);
  }
}
