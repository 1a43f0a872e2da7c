package dev.segue.formats.parquet.read;

import dev.segue.formats.parquet.FileChecks;
import dev.segue.formats.parquet.SchemaNode;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.Slices;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;

/** Reads {@code DELTA_BYTE_ARRAY} values, each a prefix of the one before and a suffix. */
final class PrefixDecoder implements ValueDecoder {
  private final SchemaNode.Leaf leaf;
  private final DeltaDecoder prefixLengths;
  private final ValueDecoder suffixes;
  private byte[] previous = {};

  PrefixDecoder(SchemaNode.Leaf leaf, PageBytes in) {
    this.leaf = leaf;
    prefixLengths = DeltaDecoder.splitOff(in);
    suffixes = ValueDecoders.deltaLengths(leaf, in);
  }

  @Override
  public Vector read(int count) {
    long[] prefixes = prefixLengths.read(count);
    BytesVector tails = (BytesVector) suffixes.read(count);
    int[] starts = new int[count];
    int[] lengths = new int[count];
    int total = 0;
    for (int i = 0; i < count; i++) {
      int prefix = (int) prefixes[i];
      FileChecks.require(
          prefix >= 0 && prefix <= (i == 0 ? previous.length : lengths[i - 1]),
          "a value's prefix is longer than the value before it");
      starts[i] = total;
      total = FileChecks.affordable((long) total + prefix + tails.length(i), "a page");
      lengths[i] = total - starts[i];
      FileChecks.require(
          leaf.width() == 0 || lengths[i] == leaf.width(),
          "a value does not have its column's fixed length");
    }
    byte[] data = new byte[total];
    for (int i = 0; i < count; i++) {
      int prefix = (int) prefixes[i];
      System.arraycopy(
          i == 0 ? previous : data, i == 0 ? 0 : starts[i - 1], data, starts[i], prefix);
      System.arraycopy(tails.data(), tails.start(i), data, starts[i] + prefix, tails.length(i));
    }
    previous = Arrays.copyOfRange(data, starts[count - 1], total);
    return new BytesVector(
        leaf.type(), count, new Slices(data, starts, lengths, count), null, null);
  }
}
