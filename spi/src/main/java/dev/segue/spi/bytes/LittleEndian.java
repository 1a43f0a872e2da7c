package dev.segue.spi.bytes;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads and writes numbers at any position of an array. */
public final class LittleEndian {
  private static final VarHandle INTS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private LittleEndian() {}

  public static int readInt(byte[] bytes, int position) {
    return (int) INTS.get(bytes, position);
  }

  public static long readLong(byte[] bytes, int position) {
    return (long) LONGS.get(bytes, position);
  }

  public static void writeInt(byte[] bytes, int position, int value) {
    INTS.set(bytes, position, value);
  }

  public static void writeLong(byte[] bytes, int position, long value) {
    LONGS.set(bytes, position, value);
  }
}
