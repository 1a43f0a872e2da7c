package dev.segue.expressions.accumulator;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyTable;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;

/**
 * A set of tuples for each group, all in one hash table. Members are numbered from zero across all
 * groups, and each group links its own in order of arrival.
 */
public final class GroupSets {
  public static final int NONE = -1;

  private final KeyTable table = new KeyTable(16);

  /** A key is its group's number, then its tuple. */
  private final ByteWriter key = new ByteWriter(32);

  private int[] sizes = {};
  private int[] firsts = {};
  private int[] lasts = {};
  private int[] successors = new int[16];

  public void grow(int capacity) {
    firsts = Arrays.copyOf(firsts, capacity);
    Arrays.fill(firsts, sizes.length, capacity, NONE);
    sizes = Arrays.copyOf(sizes, capacity);
    lasts = Arrays.copyOf(lasts, capacity);
  }

  public int size(int group) {
    return sizes[group];
  }

  public int first(int group) {
    return firsts[group];
  }

  public int next(int member) {
    return successors[member];
  }

  /** Adds a row unless the group has it, and gives its member's number. */
  public int add(int group, List<Vector> columns, int row) {
    begin(group);
    for (int i = 0; i < columns.size(); i++) {
      ValueCodec.writeKey(columns.get(i), row, key);
    }
    return insert(group);
  }

  /** Adds a tuple that {@link #write} wrote. */
  public int read(int group, ByteReader in) {
    begin(group);
    int length = in.readVarInt();
    key.write(in.array(), in.skip(length), length);
    return insert(group);
  }

  /** Writes a length, then the tuple's values as {@link ValueCodec#writeKey} writes them. */
  public void write(int member, ByteWriter out) {
    out.writeSized(
        table.data(), table.start(member) + Integer.BYTES, table.length(member) - Integer.BYTES);
  }

  /** Some groups' members, and for each the position of its group in the list. */
  public Members members(int[] groups, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) {
      total += sizes[groups[i]];
    }
    Members members = new Members(new int[total], new int[total]);
    int filled = 0;
    for (int i = 0; i < count; i++) {
      for (int member = first(groups[i]); member != NONE; member = next(member)) {
        members.numbers()[filled] = member;
        members.owners()[filled++] = i;
      }
    }
    return members;
  }

  public Batch decode(int[] members, List<DataType> types) {
    List<VectorBuilder> columns =
        types.stream().map(type -> VectorBuilder.of(type, members.length)).toList();
    ByteReader in = new ByteReader(table.data());
    for (int member : members) {
      in.reset(
          table.data(), table.start(member) + Integer.BYTES, table.length(member) - Integer.BYTES);
      for (int i = 0; i < columns.size(); i++) {
        ValueCodec.read(in, columns.get(i));
      }
    }
    return new Batch(columns.stream().map(VectorBuilder::build).toList(), members.length);
  }

  private void begin(int group) {
    key.resize(0);
    key.writeInt(group);
  }

  private int insert(int group) {
    int fresh = table.size();
    int member = table.add(key);
    if (member == fresh) {
      if (member == successors.length) {
        successors = Arrays.copyOf(successors, 2 * member);
      }
      successors[member] = NONE;
      if (sizes[group]++ == 0) {
        firsts[group] = member;
      } else {
        successors[lasts[group]] = member;
      }
      lasts[group] = member;
    }
    return member;
  }

  public record Members(int[] numbers, int[] owners) {}
}
