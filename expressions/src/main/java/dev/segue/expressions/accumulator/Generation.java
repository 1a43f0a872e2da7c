package dev.segue.expressions.accumulator;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;

/**
 * How often aggregates had been added when a group was opened. Groups that merge take the least.
 * Its bytes are that number, with a variable length.
 */
public final class Generation implements Accumulator {
  private final int current;
  private long[] generations = {};

  public Generation(int current) {
    this.current = current;
  }

  public int of(int group) {
    return (int) generations[group];
  }

  @Override
  public void grow(int capacity) {
    int before = generations.length;
    generations = Arrays.copyOf(generations, capacity);
    Arrays.fill(generations, before, capacity, current);
  }

  @Override
  public void add(Batch arguments, int[] groups) {}

  @Override
  public void write(int group, ByteWriter out) {
    out.writeVarLong(generations[group]);
  }

  @Override
  public void merge(int group, ByteReader in) {
    generations[group] = Math.min(generations[group], in.readVarLong());
  }

  @Override
  public Vector finish(int[] groups, int count) {
    return new LongVector(Primitive.INT, generations.length, generations, null)
        .select(groups, count);
  }
}
