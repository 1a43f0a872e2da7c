package dev.segue.execution.inspect;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.state.TableView;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.spi.vector.BytesVector;
import dev.segue.spi.vector.LongBuilder;
import dev.segue.spi.vector.StructBuilder;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Reads a state table's entries as rows, by its schema and its view. */
final class TableRows implements ShownTable {
  private final StateTable table;

  /** The columns that an entry's rows have, the hidden ones too. */
  private final StructType stored;

  /** The columns of a key that those rows do not hold as columns. */
  private final StructType apart;

  private final StructType all;

  private final List<Integer> shown;

  TableRows(StateTable table) {
    this.table = table;
    List<Field> values = table.value().fields();
    stored =
        switch (table.view().form()) {
          case ENTRIES -> table.key().plus(values);
          case KEYS -> table.key();
          case BLOCKS ->
              new StructType(
                  values.stream()
                      .map(field -> new Field(field.name(), elementOf(field.type())))
                      .toList());
          case STRUCTS -> (StructType) elementOf(values.get(values.size() - 1).type());
          case OUTPUT, RESULTS, INTERNAL ->
              throw new IllegalArgumentException(
                  "the table " + table.name() + " has no rows of its own");
        };
    apart = table.view().form() == TableView.Form.STRUCTS ? table.key() : table.view().packedKey();
    all = apart.plus(stored.fields());
    shown =
        IntStream.range(0, all.size())
            .filter(
                column ->
                    column < apart.size()
                        ? stored.find(all.name(column)) < 0
                        : !table.view().hidden().contains(all.name(column)))
            .boxed()
            .toList();
  }

  @Override
  public String name() {
    return table.name();
  }

  @Override
  public StructType columns() {
    return new StructType(
        shown.stream()
            .map(
                column ->
                    new Field(
                        table.view().renamed().getOrDefault(all.name(column), all.name(column)),
                        all.type(column)))
            .toList());
  }

  /** The rows are in the order of their keys' bytes. */
  @Override
  public void read(Function<String, KeyValueStore> stores, BatchConsumer out) throws IOException {
    out.accept(read(stores.apply(name())));
  }

  private Batch read(KeyValueStore store) {
    StructBuilder rows = new StructBuilder(stored, 64);
    StructBuilder keys = new StructBuilder(apart, 64);
    store.scan(
        new StateKey(),
        0,
        (key, value) -> {
          switch (table.view().form()) {
            case BLOCKS -> readBlock(value, rows);
            case STRUCTS -> readStructs(key, value, keys, rows);
            default -> readEntry(key, value, rows);
          }
          return true;
        });
    Batch read = rows.buildBatch();
    if (table.view().packedKey().size() > 0) {
      BytesVector packed = (BytesVector) read.column(stored.indexOf(TableView.PACKED_KEY));
      for (int row = 0; row < read.size(); row++) {
        ValueCodec.readRow(
            new ByteReader(packed.data(), packed.start(row), packed.length(row)), keys);
      }
    }
    List<Vector> columns = new ArrayList<>(keys.buildBatch().columns());
    columns.addAll(read.columns());
    return read.withColumns(shown.stream().map(columns::get).toList());
  }

  private void readEntry(ByteReader key, ByteReader value, StructBuilder rows) {
    for (int column = 0; column < stored.size(); column++) {
      if (table.orderedBy().contains(column)) {
        ((LongBuilder) rows.field(column)).append(key.readSortable());
      } else {
        ValueCodec.read(column < table.key().size() ? key : value, rows.field(column));
      }
    }
    rows.endRow();
  }

  private void readBlock(ByteReader value, StructBuilder rows) {
    int count = 0;
    for (int column = 0; column < stored.size(); column++) {
      count = value.readVarInt() - 1;
      for (int row = 0; row < count; row++) {
        ValueCodec.read(value, rows.field(column));
      }
    }
    IntStream.range(0, count).forEach(row -> rows.endRow());
  }

  private void readStructs(
      ByteReader key, ByteReader value, StructBuilder keys, StructBuilder rows) {
    int last = table.value().size() - 1;
    for (int column = 0; column < last; column++) {
      ValueCodec.read(value, VectorBuilder.of(table.value().type(column), 1));
    }
    for (int left = table.value().type(last) instanceof ArrayType ? value.readVarInt() - 1 : 1;
        left > 0;
        left--) {
      if (value.readVarInt() != 0) {
        ValueCodec.readRow(new ByteReader(key.array(), key.position(), key.remaining()), keys);
        ValueCodec.readRow(value, rows);
      }
    }
  }

  private static DataType elementOf(DataType type) {
    return type instanceof ArrayType array ? array.element() : type;
  }
}
