package dev.segue.sources.file.split;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import java.util.Arrays;

/**
 * Lower bounds on the event times in the unread rest of a file. While fewer than {@code ends[i]}
 * records are read, no later record is earlier than {@code micros[i]}, for the first such {@code
 * i}. After the last entry, no record has a time.
 */
public record EventTimeFloors(long[] ends, long[] micros) {
  /** For a file that cannot be read: it holds everything until its turn has passed. */
  public static final EventTimeFloors UNKNOWN =
      new EventTimeFloors(new long[] {Long.MAX_VALUE}, new long[] {Long.MIN_VALUE});

  public static EventTimeFloors readFrom(ByteReader in) {
    Builder floors = new Builder();
    for (int steps = in.readVarInt(); steps > 0; steps--) {
      floors.add(in.readVarLong(), in.readLong());
    }
    return floors.build();
  }

  /**
   * How many records come before the last one with a time, and it. A file that cannot be read
   * counts for one.
   */
  public long records() {
    return ends.length == 0
        ? 0
        : ends[ends.length - 1] == Long.MAX_VALUE ? 1 : ends[ends.length - 1];
  }

  public void writeTo(ByteWriter out) {
    out.writeVarLong(ends.length);
    for (int step = 0; step < ends.length; step++) {
      out.writeVarLong(ends[step]);
      out.writeLong(micros[step]);
    }
  }

  /** Takes a file's stretches in order. */
  public static final class Builder {
    private long[] ends = new long[4];
    private long[] micros = new long[4];
    private int size;

    /**
     * Adds the records up to a count, whose least time is {@code Long.MAX_VALUE} if they have none.
     */
    public void add(long end, long leastMicros) {
      if (leastMicros == Long.MAX_VALUE) {
        return;
      }
      while (size > 0 && micros[size - 1] >= leastMicros) {
        size--;
      }
      if (size == ends.length) {
        ends = Arrays.copyOf(ends, 2 * size);
        micros = Arrays.copyOf(micros, 2 * size);
      }
      ends[size] = end;
      micros[size++] = leastMicros;
    }

    public EventTimeFloors build() {
      return new EventTimeFloors(Arrays.copyOf(ends, size), Arrays.copyOf(micros, size));
    }
  }
}
