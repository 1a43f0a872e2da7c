package dev.segue.expressions.accumulator;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import dev.segue.spi.vector.Vectors;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The greatest value of each partition within a group, for {@code min_of_max} and {@code
 * next_offsets}. Its bytes are the number of partitions, then for each its key as {@link
 * GroupSets#write} writes it, and the bytes of its {@code max}.
 */
final class PartitionMaxima implements Accumulator {
  private enum Result {
    LEAST,
    NEXT_OFFSETS
  }

  private final Result result;
  private final DataType type;
  private final GroupSets partitions = new GroupSets();

  /** Its groups are the members of {@link #partitions}. */
  private final Accumulator maxima;

  private int maximaCapacity;

  private PartitionMaxima(Result result, DataType type) {
    this.result = result;
    this.type = type;
    maxima = Direction.GREATEST.accumulator(type);
  }

  /** Takes a value and a partition. */
  static Accumulator least(DataType type) {
    return new PartitionMaxima(Result.LEAST, type);
  }

  /** Takes a topic, a partition and an offset. */
  static Accumulator nextOffsets() {
    return new PartitionMaxima(Result.NEXT_OFFSETS, Primitive.BIGINT);
  }

  @Override
  public void grow(int capacity) {
    partitions.grow(capacity);
  }

  @Override
  public void add(Batch arguments, int[] groups) {
    Vector values = arguments.column(result == Result.LEAST ? 0 : 2);
    List<Vector> key = arguments.columns().subList(result == Result.LEAST ? 1 : 0, 2);
    int[] rows = new int[arguments.size()];
    int[] members = new int[arguments.size()];
    int count = 0;
    for (int row = 0; row < arguments.size(); row++) {
      if (!values.isNull(row) && (result == Result.LEAST || !Count.hasNull(key, row))) {
        rows[count] = row;
        members[count++] = reserve(partitions.add(groups[row], key, row));
      }
    }
    maxima.add(new Batch(List.of(values.select(rows, count)), count), members);
  }

  private int reserve(int member) {
    if (member >= maximaCapacity) {
      maximaCapacity = 2 * member + 1;
      maxima.grow(maximaCapacity);
    }
    return member;
  }

  @Override
  public void write(int group, ByteWriter out) {
    out.writeVarLong(partitions.size(group));
    for (int member = partitions.first(group);
        member != GroupSets.NONE;
        member = partitions.next(member)) {
      partitions.write(member, out);
      maxima.write(member, out);
    }
  }

  @Override
  public void merge(int group, ByteReader in) {
    for (int left = in.readVarInt(); left > 0; left--) {
      maxima.merge(reserve(partitions.read(group, in)), in);
    }
  }

  @Override
  public Vector finish(int[] groups, int count) {
    GroupSets.Members members = partitions.members(groups, count);
    Vector greatest = maxima.finish(members.numbers(), members.numbers().length);
    if (result == Result.NEXT_OFFSETS) {
      return offsets(members, ((LongVector) greatest).values(), count);
    }
    Accumulator least = Direction.LEAST.accumulator(type);
    least.grow(count);
    least.add(new Batch(List.of(greatest), greatest.size()), members.owners());
    return least.finish(Vectors.range(0, count), count);
  }

  private Vector offsets(GroupSets.Members members, long[] greatest, int count) {
    Batch keys = partitions.decode(members.numbers(), List.of(Primitive.STRING, Primitive.BIGINT));
    VectorBuilder results = VectorBuilder.of(Primitive.STRING, count);
    int next = 0;
    for (int owner = 0; owner < count; owner++) {
      Map<String, Map<Long, Long>> topics = new TreeMap<>();
      for (; next < keys.size() && members.owners()[next] == owner; next++) {
        topics
            .computeIfAbsent(((BytesVector) keys.column(0)).string(next), topic -> new TreeMap<>())
            .put(((LongVector) keys.column(1)).values()[next], greatest[next] + 1);
      }
      results.appendValue(topics.isEmpty() ? null : NodeJson.compact(NodeWriter.write(topics)));
    }
    return results.build();
  }
}
