package dev.segue.connectors.jdbc.replication;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.segue.connectors.jdbc.source.Relation;
import dev.segue.spi.source.Projection;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one table's changes from the messages of {@code pgoutput}, version 1, and gathers those
 * of a batch.
 */
final class ChangeDecoder {
  private final TableIdentity table;
  private final Projection projection;
  private final PrimaryKey key;
  private final Consumer<String> warnings;
  private final Set<String> newColumns = new HashSet<>();
  private final List<@Nullable RowChange> changes = new ArrayList<>();
  private final Map<List<String>, Integer> latest = new HashMap<>();
  private List<LoggedColumn> described = List.of();

  /**
   * For each logged column, its place among the source's or -1; null until the description is first
   * needed.
   */
  private int @Nullable [] places;

  private final BitSet logged = new BitSet();
  private long bytes;

  private record LoggedColumn(String name, long typeId, int modifier) {}

  ChangeDecoder(
      TableIdentity table, Projection projection, PrimaryKey key, Consumer<String> warnings) {
    this.table = table;
    this.projection = projection;
    this.key = key;
    this.warnings = warnings;
  }

  int size() {
    return changes.size();
  }

  long bytes() {
    return bytes;
  }

  /** The changes so far, which it then forgets. */
  List<RowChange> take() {
    List<RowChange> taken = changes.stream().flatMap(Stream::ofNullable).toList();
    changes.clear();
    latest.clear();
    bytes = 0;
    return taken;
  }

  /**
   * Takes the description of a table's columns, which comes before its first change and after each
   * {@code ALTER}.
   */
  void describe(ByteBuffer message) {
    if (!isOurs(message)) {
      return;
    }
    text(message); // The schema.
    text(message); // The table.
    message.get(); // The replica identity.
    List<LoggedColumn> columns = new ArrayList<>();
    for (int left = message.getShort(); left > 0; left--) {
      message.get(); // Whether it is part of the identity.
      columns.add(
          new LoggedColumn(
              text(message), Integer.toUnsignedLong(message.getInt()), message.getInt()));
    }
    described = columns;
    places = null;
  }

  /** Takes an insert, an update, a delete or a truncation. */
  void accept(byte kind, ByteBuffer message, int transaction) {
    if (kind == 'T') {
      refuseTruncation(message);
      return;
    }
    if (!isOurs(message)) {
      return;
    }
    // An update has the old row only if its key has changed, or if the table's replica identity is
    // the whole row.
    RowChange old = message.get() == 'N' ? null : row(message, transaction);
    if (kind == 'D') {
      delete(requireNonNull(old));
      return;
    }
    if (old != null) {
      message.get();
    }
    RowChange put = row(message, transaction);
    if (old != null) {
      put.fillFrom(old, logged);
    }
    List<String> newKey = key.of(put);
    List<String> oldKey = old == null ? newKey : key.of(old);
    Integer earlier = latest.get(oldKey);
    if (earlier != null) {
      put.fillFrom(requireNonNull(changes.get(earlier)), logged);
    }
    if (!oldKey.equals(newKey)) {
      delete(requireNonNull(old));
    }
    add(newKey, put);
  }

  private void delete(RowChange old) {
    byte[] @Nullable [] values = new byte[old.values().length][];
    key.places().forEach(place -> values[place] = old.values()[place]);
    add(key.of(old), new RowChange(old.transaction(), true, values, new BitSet(0)));
  }

  /**
   * A put that lacks values gives way to its key's next change, since the table has only the latest
   * values.
   */
  private void add(List<String> rowKey, RowChange change) {
    Integer earlier = latest.put(rowKey, changes.size());
    if (earlier != null && requireNonNull(changes.get(earlier)).lacksAny(projection)) {
      changes.set(earlier, null);
    }
    changes.add(change);
    bytes += change.bytes();
  }

  private RowChange row(ByteBuffer message, int transaction) {
    int[] targets = places();
    int size = projection.schema().size();
    byte[] @Nullable [] values = new byte[size][];
    BitSet missing = new BitSet(size);
    missing.set(0, size);
    int count = message.getShort();
    for (int field = 0; field < count; field++) {
      byte form = message.get();
      byte[] value = form == 't' ? new byte[message.getInt()] : null;
      if (value != null) {
        message.get(value);
      }
      if (targets[field] >= 0 && form != 'u') {
        values[targets[field]] = value;
        missing.clear(targets[field]);
      }
    }
    return new RowChange(transaction, false, values, missing);
  }

  /**
   * A description is checked only when a change needs it, since one from before the snapshot may be
   * out of date.
   */
  private int[] places() {
    if (places == null) {
      logged.clear();
      places = described.stream().mapToInt(this::placeOf).toArray();
      for (int place : key.places()) {
        if (!logged.get(place)) {
          throw Relation.changed(
              table.name(),
              projection.schema().name(place),
              "is part of the key, but is not in the log");
        }
      }
    }
    return places;
  }

  private int placeOf(LoggedColumn column) {
    int place = projection.schema().names().indexOf(column.name);
    if (place < 0) {
      if (newColumns.add(column.name)) {
        warnings.accept(
            table.name()
                + " has a new column `"
                + column.name
                + "`, which is not read. A query with a new checkpoint would read it.");
      }
      return place;
    }
    TableIdentity.Column known = table.column(column.name).orElseThrow();
    if (known.typeId() != column.typeId || known.modifier() != column.modifier) {
      throw Relation.changed(
          table.name(), column.name, "has changed its type from " + known.type());
    }
    logged.set(place);
    return place;
  }

  private void refuseTruncation(ByteBuffer message) {
    int count = message.getInt();
    message.get(); // The options.
    for (int i = 0; i < count; i++) {
      if (isOurs(message)) {
        throw Relation.cannotFollow(
            table.name()
                + " has been emptied by TRUNCATE, which does not tell which rows it deleted.");
      }
    }
  }

  private boolean isOurs(ByteBuffer message) {
    return Integer.toUnsignedLong(message.getInt()) == table.id();
  }

  private static String text(ByteBuffer message) {
    int start = message.position();
    int end = start;
    while (message.get(end) != 0) {
      end++;
    }
    message.position(end + 1);
    return new String(message.array(), message.arrayOffset() + start, end - start, UTF_8);
  }
}
