package dev.segue.formats.debezium;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.segue.formats.UnknownFields;
import dev.segue.formats.text.Excerpts;
import dev.segue.formats.text.ProjectedRows;
import dev.segue.formats.text.RowDecoder;
import dev.segue.formats.text.TypeOrigin;
import dev.segue.formats.time.TimeFormats;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.SourceChanges;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.RowKinds;
import dev.segue.spi.vector.Unchanged;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns Debezium's events into puts and deletes, for one thread. An event gives no row, one, or two
 * if its key changes.
 */
public final class DebeziumRows implements RowDecoder {
  /** The parts of an event that decide its rows. A reader may pass over the others. */
  public static final Set<String> PARTS = Set.of("op", "before", "after");

  private final StructType schema;
  private final List<Integer> key;
  private final Order order;
  private final ProjectedRows rows;
  private final RowKinds.Builder kinds = new RowKinds.Builder();
  private final ConnectValues values;
  private final Set<String> columnNames;
  private final UnknownFields unknownFields = new UnknownFields();

  /**
   * How the events of different keys follow each other. Debezium writes a key change as a delete
   * and a create.
   */
  public enum Order {
    /** As in the database's log, so a key change's delete is the last before its create. */
    LOG,
    /** In any order, so only {@link Link}s tie the two together. */
    PARTITIONED
  }

  /**
   * What an event's headers say of a key change.
   *
   * @param isMove whether it is the delete of one
   * @param formerKey the old key's columns, if it is the create of one
   */
  public record Link(boolean isMove, @Nullable Map<?, ?> formerKey) {
    public static final Link NONE = new Link(false, null);
  }

  public DebeziumRows(
      Projection projection,
      List<String> keys,
      Order order,
      TimeFormats formats,
      TypeOrigin origin) {
    this.schema = projection.schema();
    this.key = keys.stream().map(schema::indexOf).distinct().toList();
    this.order = order;
    columnNames = Set.copyOf(schema.names());
    rows = new ProjectedRows(projection);
    values = new ConnectValues(formats, origin);
  }

  /** Checks a source's {@code keys} against its format. */
  public static void checkKeys(boolean isDebezium, List<ColumnName> keys) {
    if (isDebezium == keys.isEmpty()) {
      throw new SegueException(
          isDebezium
              ? "`format: debezium` needs `keys`: the columns of the table's primary key."
              : "`keys` needs `format: debezium`. For other rows, use the step `latest`.");
    }
  }

  /** The change stream that a table's events give. */
  public static SourceChanges changesOf(List<ColumnName> keys, StructType columns) {
    return new SourceChanges(
        keys.stream().map(ColumnName::name).toList(),
        columns.fields().stream()
            .filter(field -> UnavailableValue.fits(field.type()))
            .map(Field::name)
            .collect(Collectors.toSet()),
        false);
  }

  /**
   * Adds an event's rows. It throws for a truncation, which no change stream can follow.
   *
   * @return null, or else what is wrong with the event, of which nothing is then kept
   */
  public @Nullable String add(Map<?, ?> event, ConnectType type, Link link) {
    Object operation = event.get("op");
    if ("t".equals(operation)) {
      throw new SegueException(
              "an event truncates the table, but does not say which keys that deletes.")
          .withNote(
              "Empty the outputs, and start again with a new checkpoint from a history that was taken after it.")
          .fatal();
    }
    try {
      switch (String.valueOf(operation)) {
        case "c", "r", "u" -> put(event, type, link);
        case "d" -> delete(keyOf(event, "before", type), link.isMove());
        case "m" -> {}
        default ->
            throw new SegueException(
                operation == null
                    ? "the record has no `op`, so it is not one of Debezium's events. Read flattened rows as plain ones, with the step `latest`."
                    : "`op` is "
                        + Excerpts.of(operation.toString())
                        + ", which is none of Debezium's c, r, u and d.");
      }
      return null;
    } catch (SegueException | ArithmeticException e) {
      return e instanceof SegueException misfit
          ? misfit.detail()
          : "a date or a time is out of range.";
    }
  }

  @Override
  public int size() {
    return rows.size();
  }

  @Override
  public Batch flush() {
    return rows.flush().withKinds(kinds.build());
  }

  @Override
  public List<String> takeUnknownFields() {
    return unknownFields.take();
  }

  private void put(Map<?, ?> event, ConnectType type, Link link) {
    if (!(event.get("after") instanceof Map<?, ?> after)) {
      throw new SegueException("the event has no row in `after`.");
    }
    ConnectType rowType = type.part("after");
    Batch ownKey = keyOf(event, "after", type);
    Batch oldKey =
        event.get("before") instanceof Map<?, ?> before ? findKey(before, rowType) : null;
    byte[] formerKey = oldKey == null ? null : encode(oldKey);
    boolean moves = formerKey != null && !Arrays.equals(formerKey, encode(ownKey));
    if (!moves) {
      formerKey = linkedKey(link, rowType);
    }
    BitSet unchanged = appendRow(after, rowType);
    if (moves) {
      // The row has been tried first, so that an event which does not fit deletes nothing.
      rows.discardRow();
      delete(requireNonNull(oldKey), true);
      appendRow(after, rowType);
    } else if (order == Order.LOG && !unchanged.isEmpty() && "c".equals(event.get("op"))) {
      formerKey = new byte[0];
    }
    rows.endRow();
    kinds.put(
        unchanged.isEmpty() && formerKey == null ? null : new Unchanged(unchanged, formerKey));
    noteUnknownFields(after);
  }

  private void delete(Batch keyValues, boolean moves) {
    for (int column = 0; column < schema.size(); column++) {
      VectorBuilder builder = rows.column(column);
      if (builder != null && key.contains(column)) {
        builder.appendFrom(keyValues.column(key.indexOf(column)), 0);
      } else if (builder != null) {
        builder.appendNull();
      }
    }
    rows.endRow();
    if (moves) {
      kinds.move();
    } else {
      kinds.delete();
    }
  }

  /** Appends a row's values without ending it, and returns the columns that it leaves out. */
  private BitSet appendRow(Map<?, ?> row, ConnectType type) {
    BitSet unchanged = new BitSet();
    try {
      for (int column = 0; column < schema.size(); column++) {
        VectorBuilder builder = rows.column(column);
        if (builder != null) {
          String name =
              requireNonNullElse(
                  ConnectValues.nameIn(row, schema.name(column)), schema.name(column));
          Object value = row.get(name);
          unchanged.set(
              column, UnavailableValue.fits(builder.type()) && UnavailableValue.is(value));
          values.append(unchanged.get(column) ? null : value, type.part(name), builder, name);
        }
      }
    } catch (SegueException | ArithmeticException e) {
      rows.discardRow();
      throw e;
    }
    return unchanged;
  }

  private Batch keyOf(Map<?, ?> event, String part, ConnectType type) {
    Batch found =
        event.get(part) instanceof Map<?, ?> row ? findKey(row, type.part("after")) : null;
    if (found == null) {
      throw new SegueException(
          "the event's `"
              + part
              + "` lacks a value of the key "
              + key.stream().map(schema::name).toList()
              + ". Set `keys` to the table's primary key, or to other columns that are never null under REPLICA IDENTITY FULL.");
    }
    return found;
  }

  /** A row's key as a batch of one row; null if a part of it is missing. */
  private @Nullable Batch findKey(Map<?, ?> row, ConnectType type) {
    List<Vector> parts = new ArrayList<>(key.size());
    for (int column : key) {
      String name = ConnectValues.nameIn(row, schema.name(column));
      if (name == null || row.get(name) == null || UnavailableValue.is(row.get(name))) {
        return null;
      }
      VectorBuilder part = VectorBuilder.of(schema.type(column), 1);
      values.append(row.get(name), type.part(name), part, name);
      parts.add(part.build());
    }
    return new Batch(parts, 1);
  }

  private byte @Nullable [] linkedKey(Link link, ConnectType type) {
    try {
      Batch former = link.formerKey() == null ? null : findKey(link.formerKey(), type);
      return former == null ? null : encode(former);
    } catch (SegueException otherSpelling) {
      // A header is only a hint, and its converter may write a key in another way than the value's
      // does.
      return null;
    }
  }

  private static byte[] encode(Batch keyValues) {
    ByteWriter bytes = new ByteWriter(16);
    keyValues.columns().forEach(part -> ValueCodec.writeKey(part, 0, bytes));
    return bytes.toByteArray();
  }

  private void noteUnknownFields(Map<?, ?> row) {
    for (Object name : row.keySet()) {
      if (!columnNames.contains(name) && schema.find((String) name) < 0) {
        unknownFields.add((String) name);
      }
    }
  }
}
