package dev.segue.expressions.accumulator;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;
import java.util.List;

/** Counts rows. Its bytes are the count, as a variable-length number. */
final class Count implements Accumulator {
  private enum Subject {
    VALUES,
    TRUTHS
  }

  private final Subject subject;
  private long[] counts = {};

  private Count(Subject subject) {
    this.subject = subject;
  }

  /** Counts the rows in which no argument is null. */
  static Count ofValues() {
    return new Count(Subject.VALUES);
  }

  /** Counts the rows in which the argument is true. */
  static Count ofTruths() {
    return new Count(Subject.TRUTHS);
  }

  static boolean hasNull(List<Vector> columns, int row) {
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).isNull(row)) {
        return true;
      }
    }
    return false;
  }

  boolean countsValues() {
    return subject == Subject.VALUES;
  }

  @Override
  public void grow(int capacity) {
    counts = Arrays.copyOf(counts, capacity);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    int size = arguments.size();
    if (subject == Subject.TRUTHS) {
      LongVector truths = (LongVector) arguments.column(0);
      for (int row = 0; row < size; row++) {
        counts[groups[row]] += truths.isNull(row) ? 0 : truths.values()[row];
      }
    } else if (arguments.columns().isEmpty()) {
      for (int row = 0; row < size; row++) {
        counts[groups[row]]++;
      }
    } else if (arguments.columns().size() == 1) {
      Vector values = arguments.column(0);
      for (int row = 0; row < size; row++) {
        counts[groups[row]] += values.isNull(row) ? 0 : 1;
      }
    } else {
      for (int row = 0; row < size; row++) {
        counts[groups[row]] += hasNull(arguments.columns(), row) ? 0 : 1;
      }
    }
  }

  @Override
  public void write(int group, ByteWriter out) {
    out.writeVarLong(counts[group]);
  }

  @Override
  public void merge(int group, ByteReader in) {
    counts[group] += in.readVarLong();
  }

  @Override
  public Vector finish(int[] groups, int count) {
    return new LongVector(Primitive.BIGINT, counts.length, counts, null).select(groups, count);
  }

  @Override
  public Accumulator signed() {
    return new SignedCount(countsValues());
  }
}
