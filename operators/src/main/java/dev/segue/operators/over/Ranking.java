package dev.segue.operators.over;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * {@code row_number}, {@code rank} or {@code dense_rank}. Its summary is the number of rows so far,
 * or of groups of peers.
 */
final class Ranking implements WindowFunction {
  enum Kind {
    ROW_NUMBER,
    RANK,
    DENSE_RANK
  }

  private final Kind kind;
  private long[] ranks = {};
  private long seen;

  Ranking(Kind kind) {
    this.kind = kind;
  }

  @Override
  public List<DataType> types() {
    return List.of(Primitive.INT);
  }

  @Override
  public String layout() {
    return "a count";
  }

  @Override
  public void begin(Partitions partitions) {
    ranks = new long[partitions.rows().size()];
  }

  @Override
  public void restore(@Nullable ByteReader summary) {
    seen = summary == null ? 0 : summary.readVarLong();
  }

  @Override
  public void advance(Partitions partitions, int from, int to) {
    for (int first = from, end; first < to; first = end) {
      end = kind == Kind.ROW_NUMBER ? first + 1 : partitions.peersEnd(first);
      Arrays.fill(ranks, first, end, seen + 1);
      seen += kind == Kind.DENSE_RANK ? 1 : end - first;
    }
  }

  @Override
  public void save(ByteWriter summary) {
    summary.writeVarLong(seen);
  }

  @Override
  public List<Vector> show() {
    return List.of(new LongVector(Primitive.INT, 1, new long[] {seen}, null));
  }

  @Override
  public Results end() {
    LongVector all = new LongVector(Primitive.INT, ranks.length, ranks, null);
    return places -> {
      for (int place : places) {
        if (all.values()[place] > Integer.MAX_VALUE) {
          throw new SegueException(
              "`"
                  + kind.name().toLowerCase(Locale.ROOT)
                  + "` overflows int. For a partition this long, use `count(*)`, which is a bigint.");
        }
      }
      return List.of(all.select(places, places.length));
    };
  }
}
