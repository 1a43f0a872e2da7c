package dev.segue.spi.vector;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Says of each row of a change stream's batch whether it puts its key's new value or deletes the
 * key. A batch without kinds holds only puts. A delete's key columns are set, and its others may be
 * null.
 */
public final class RowKinds {
  private static final byte PUT = 0;
  private static final byte DELETE = 1;
  private static final byte MOVE = 2;

  private final byte[] kinds;
  private final @Nullable Unchanged @Nullable [] unchanged;

  /** Each row's place in those arrays; null if it is the row's own number. */
  private final int @Nullable [] places;

  private RowKinds(
      byte[] kinds, @Nullable Unchanged @Nullable [] unchanged, int @Nullable [] places) {
    this.kinds = kinds;
    this.unchanged = unchanged;
    this.places = places;
  }

  /** Some rows that are all puts. */
  public static RowKinds puts(int size) {
    return new RowKinds(new byte[size], null, null);
  }

  public boolean isDelete(int row) {
    return kinds[placeOf(row)] != PUT;
  }

  /** Whether a delete is the first half of a key change; see {@link Builder#move}. */
  public boolean isMove(int row) {
    return kinds[placeOf(row)] == MOVE;
  }

  /** The values that a put leaves out; null if it has them all. */
  public @Nullable Unchanged unchanged(int row) {
    return unchanged == null ? null : unchanged[placeOf(row)];
  }

  /** The number that a row had when these kinds were made, before any {@link Batch#select}. */
  public int placeOf(int row) {
    return places == null ? row : places[row];
  }

  /**
   * The same kinds for rows whose columns have moved.
   *
   * @param sources for each new column, its old one or -1
   */
  public RowKinds withColumnsFrom(List<Integer> sources) {
    if (unchanged == null) {
      return this;
    }
    @Nullable Unchanged[] moved = new Unchanged[unchanged.length];
    for (int place = 0; place < moved.length; place++) {
      Unchanged values = unchanged[place];
      moved[place] = values == null ? null : values.withColumnsFrom(sources);
    }
    return new RowKinds(kinds, moved, places);
  }

  RowKinds select(int[] rows, int count) {
    if (places == null) {
      return new RowKinds(kinds, unchanged, rows);
    }
    int[] selected = new int[count];
    for (int i = 0; i < count; i++) {
      selected[i] = places[rows[i]];
    }
    return new RowKinds(kinds, unchanged, selected);
  }

  void write(int size, ByteWriter out) {
    for (int row = 0; row < size; row++) {
      Unchanged values = unchanged(row);
      out.writeByte(values == null ? kinds[placeOf(row)] : -1);
      if (values != null) {
        values.write(out);
      }
    }
  }

  static @Nullable RowKinds read(int size, ByteReader in) {
    Builder builder = new Builder();
    for (int row = 0; row < size; row++) {
      byte kind = in.readByte();
      builder.append(kind < 0 ? PUT : kind, kind < 0 ? Unchanged.read(in) : null);
    }
    return builder.build();
  }

  /**
   * Notes a kind for each row, in order. After {@link #build} it is empty, and may be used again.
   */
  public static final class Builder {
    private static final byte[] NONE = {};

    /** These grow only for rows that are not whole puts. */
    private byte[] kinds = NONE;

    private @Nullable Unchanged @Nullable [] unchanged;
    private int size;

    public void put() {
      size++;
    }

    /** A put that may leave some values out. */
    public void put(@Nullable Unchanged values) {
      append(PUT, values);
    }

    public void delete() {
      append(DELETE, null);
    }

    /**
     * A delete of a row whose key changes, so that a later put may name it as its {@link
     * Unchanged#formerKey}.
     */
    public void move() {
      append(MOVE, null);
    }

    /** The kind that a row of another batch has. */
    public void appendFrom(Batch source, int row) {
      RowKinds from = source.kinds();
      if (from == null) {
        put();
      } else {
        append(from.kinds[from.placeOf(row)], from.unchanged(row));
      }
    }

    /** The kinds so far; null if all are whole puts. */
    public @Nullable RowKinds build() {
      RowKinds built =
          kinds.length == 0
              ? null
              : new RowKinds(
                  Arrays.copyOf(kinds, size),
                  unchanged == null ? null : Arrays.copyOf(unchanged, size),
                  null);
      kinds = NONE;
      unchanged = null;
      size = 0;
      return built;
    }

    private void append(byte kind, @Nullable Unchanged values) {
      if (kind != PUT || values != null) {
        if (size >= kinds.length) {
          kinds = Arrays.copyOf(kinds, 2 * size + 16);
        }
        kinds[size] = kind;
      }
      if (values != null) {
        if (unchanged == null || size >= unchanged.length) {
          unchanged =
              unchanged == null
                  ? new Unchanged[kinds.length]
                  : Arrays.copyOf(unchanged, kinds.length);
        }
        unchanged[size] = values;
      }
      size++;
    }
  }
}
