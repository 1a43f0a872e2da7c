package dev.segue.spi.vector;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values that a put leaves out because they have not changed, as a database's log does with
 * large ones. Their columns hold null in that row. The engine fills them in before any step reads
 * them, and before any sink but one that asks to do so itself.
 */
public final class Unchanged {
  private final BitSet columns;
  private final byte @Nullable [] formerKey;

  /** Neither argument may be written again. See {@link #formerKey}. */
  public Unchanged(BitSet columns, byte @Nullable [] formerKey) {
    this.columns = columns;
    this.formerKey = formerKey;
  }

  /** Whether a column's value is left out. */
  public boolean has(int column) {
    return columns.get(column);
  }

  /**
   * The key that had the values, as {@link ValueCodec#writeKey} writes its columns in the key's
   * order; null if it is the row's own. A source that is not one log may also give no bytes, for
   * the key of the last delete before the put.
   */
  public byte @Nullable [] formerKey() {
    return formerKey;
  }

  Unchanged withColumnsFrom(List<Integer> sources) {
    BitSet moved = new BitSet();
    for (int column = 0; column < sources.size(); column++) {
      moved.set(column, sources.get(column) >= 0 && has(sources.get(column)));
    }
    return new Unchanged(moved, formerKey);
  }

  void write(ByteWriter out) {
    byte[] bits = columns.toByteArray();
    out.writeSized(bits, 0, bits.length);
    out.writeByte(formerKey == null ? 0 : 1);
    if (formerKey != null) {
      out.writeSized(formerKey, 0, formerKey.length);
    }
  }

  static Unchanged read(ByteReader in) {
    BitSet columns = BitSet.valueOf(in.readSized());
    return new Unchanged(columns, in.readByte() == 0 ? null : in.readSized());
  }
}
