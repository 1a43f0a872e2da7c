package dev.segue.expressions.accumulator;

import dev.segue.expressions.kernel.SortKey;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyWords;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;

/**
 * The first argument in the row whose last argument is least or greatest. Of equals, the later
 * wins. Its bytes are a {@link SortKey} and a value as {@link ValueCodec} writes it, each after its
 * length. Both are empty before any row.
 */
final class RankedValue implements Accumulator {
  private final DataType type;
  private final int sign;
  private final GroupBytes ranks = new GroupBytes();
  private final GroupBytes values = new GroupBytes();
  private final ByteWriter scratch = new ByteWriter(32);

  private final ByteReader leader = scratch.reader();

  RankedValue(DataType type, Direction direction) {
    this.type = type;
    sign = direction == Direction.GREATEST ? 1 : -1;
  }

  @Override
  public void grow(int capacity) {
    ranks.grow(capacity);
    values.grow(capacity);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    Vector rank = arguments.column(arguments.columns().size() - 1);
    BytesVector text =
        arguments.columns().size() == 1 && rank instanceof BytesVector own ? own : null;
    for (int row = 0; row < arguments.size(); row++) {
      if (rank.isNull(row) || (text != null && !isBetter(text, row, groups[row]))) {
        continue;
      }
      scratch.resize(0);
      SortKey.write(rank, row, scratch);
      if (takesLead(groups[row], scratch.array(), 0, scratch.size())) {
        scratch.resize(0);
        ValueCodec.write(arguments.column(0), row, scratch);
        values.set(groups[row], scratch.array(), 0, scratch.size());
      }
    }
  }

  /**
   * Compares text that is its own rank with a group's value, so that most rows are never encoded.
   */
  private boolean isBetter(BytesVector text, int row, int group) {
    if (values.length(group) == 0) {
      return true;
    }
    leader.reset(values.array(group), 0, values.length(group));
    int length = leader.readVarInt() - 1;
    return sign
            * KeyWords.compare(
                text.data(),
                text.start(row),
                text.length(row),
                leader.array(),
                leader.position(),
                length)
        > 0;
  }

  /** Keeps a rank if it is at least as good as the group's, and says whether it was. */
  private boolean takesLead(int group, byte[] rank, int start, int length) {
    if (ranks.length(group) > 0
        && sign
                * Arrays.compareUnsigned(
                    rank, start, start + length, ranks.array(group), 0, ranks.length(group))
            < 0) {
      return false;
    }
    ranks.set(group, rank, start, length);
    return true;
  }

  @Override
  public void write(int group, ByteWriter out) {
    ranks.write(group, out);
    values.write(group, out);
  }

  @Override
  public void merge(int group, ByteReader in) {
    int rankLength = in.readVarInt();
    int rankStart = in.skip(rankLength);
    int valueLength = in.readVarInt();
    int valueStart = in.skip(valueLength);
    if (rankLength > 0 && takesLead(group, in.array(), rankStart, rankLength)) {
      values.set(group, in.array(), valueStart, valueLength);
    }
  }

  @Override
  public Vector finish(int[] groups, int count) {
    return values.decode(type, groups, count);
  }
}
