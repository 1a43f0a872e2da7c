package dev.segue.expressions.function.text;

import dev.segue.expressions.function.CallSite;
import dev.segue.expressions.kernel.Comparators;
import dev.segue.expressions.kernel.KernelNode;
import dev.segue.spi.bytes.LittleEndian;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.IntervalType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.ArrayVector;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.DoubleVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.StructVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.WideDecimalVector;
import java.util.List;
import net.jpountz.xxhash.XXHashFactory;

/** Hashes values as Spark does: each one's hash is the seed of the next. */
final class ValueHash {
  private static final long SEED = 42;

  @FunctionalInterface
  private interface Algorithm {
    long hash(byte[] data, int start, int length, long seed);
  }

  private final Algorithm algorithm;
  private final byte[] word = new byte[Long.BYTES];

  private ValueHash(Algorithm algorithm) {
    this.algorithm = algorithm;
  }

  static ValueHash murmur3() {
    return new ValueHash(ValueHash::murmur);
  }

  static ValueHash xxHash64() {
    return new ValueHash(XXHashFactory.safeInstance().hash64()::hash);
  }

  KernelNode bind(CallSite call, DataType type) {
    List<KernelNode> inputs = call.takes(1, CallSite.ANY_NUMBER).arguments();
    for (int i = 0; i < inputs.size(); i++) {
      if (Comparators.holdsMap(call.type(i))) {
        throw call.misfit(i, "free of maps, whose entries may come in any order");
      }
    }
    return call.nullAware(
        type, rows -> rows.eachLong(row -> hash(rows.arguments(), row, SEED)), inputs);
  }

  private long hash(List<Vector> columns, int row, long seed) {
    long hash = seed;
    for (int i = 0; i < columns.size(); i++) {
      hash = hash(columns.get(i), row, hash);
    }
    return hash;
  }

  private long hash(Vector vector, int row, long seed) {
    if (vector.isNull(row)) {
      return seed;
    } else if (vector instanceof LongVector longs) {
      return hashWord(
          longs.values()[row], isNarrow(vector.type()) ? Integer.BYTES : Long.BYTES, seed);
    } else if (vector instanceof BytesVector bytes) {
      return algorithm.hash(bytes.data(), bytes.start(row), bytes.length(row), seed);
    } else if (vector instanceof DoubleVector doubles) {
      double value = doubles.values()[row] + 0.0;
      return vector.type() == Primitive.FLOAT
          ? hashWord(Float.floatToIntBits((float) value), Integer.BYTES, seed)
          : hashWord(Double.doubleToLongBits(value), Long.BYTES, seed);
    } else if (vector instanceof WideDecimalVector decimals) {
      byte[] digits = decimals.values()[row].unscaledValue().toByteArray();
      return algorithm.hash(digits, 0, digits.length, seed);
    } else if (vector instanceof ArrayVector array) {
      long hash = seed;
      for (int i = array.offsets()[row]; i < array.offsets()[row + 1]; i++) {
        hash = hash(array.elements(), i, hash);
      }
      return hash;
    }
    return hash(((StructVector) vector).fields(), row, seed);
  }

  private static boolean isNarrow(DataType type) {
    return type instanceof IntervalType interval
        ? interval.countsMonths()
        : type instanceof Primitive && type != Primitive.BIGINT && !type.isTimestamp();
  }

  private long hashWord(long value, int length, long seed) {
    LittleEndian.writeLong(word, 0, value);
    return algorithm.hash(word, 0, length, seed);
  }

  /** Unlike the usual Murmur3, Spark's takes each byte after the last whole word as a word. */
  private static long murmur(byte[] data, int start, int length, long seed) {
    int hash = (int) seed;
    int words = length / Integer.BYTES * Integer.BYTES;
    for (int i = 0; i < length; i += i < words ? Integer.BYTES : 1) {
      int next = i < words ? LittleEndian.readInt(data, start + i) : data[start + i];
      hash =
          Integer.rotateLeft(hash ^ Integer.rotateLeft(next * 0xcc9e2d51, 15) * 0x1b873593, 13) * 5
              + 0xe6546b64;
    }
    hash ^= length;
    hash = (hash ^ hash >>> 16) * 0x85ebca6b;
    hash = (hash ^ hash >>> 13) * 0xc2b2ae35;
    return hash ^ hash >>> 16;
  }
}
