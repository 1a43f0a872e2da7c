package dev.segue.connectors.table.sink;

import dev.segue.connectors.table.TableColumn;
import dev.segue.formats.BatchWriter;
import dev.segue.formats.Compression;
import dev.segue.formats.parquet.FieldMapping;
import dev.segue.formats.parquet.ParquetFileEncoder;
import dev.segue.sinks.spool.Merger;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * How new files hold a table's rows.
 *
 * @param unstored the positions of the columns that only the partition holds
 */
public record TableLayout(
    List<TableColumn> columns,
    Set<Integer> unstored,
    Partitioner partitioner,
    Compression compression)
    implements Serializable {
  /** The positions of the columns that files store. */
  List<Integer> stored() {
    return IntStream.range(0, columns.size())
        .filter(index -> !unstored.contains(index))
        .boxed()
        .toList();
  }

  /** Those columns, under their stored names. */
  public StructType storedSchema() {
    return new StructType(stored().stream().map(index -> columns.get(index).stored()).toList());
  }

  /** Names and opens data files. */
  public Merger.Format files() {
    return new Merger.Format() {
      @Override
      public String newName(long lastBatch, int index) {
        return String.format(
            Locale.ROOT, "part-%012d-%05d-%s.parquet", lastBatch, index, UUID.randomUUID());
      }

      @Override
      public BatchWriter open(OutputStream out, StructType schema) throws IOException {
        return new ParquetFileEncoder(compression)
            .open(out, schema, idsOf(schema.fields(), columns));
      }
    };
  }

  /** Rows that waited for {@code publishEvery} have the columns that the table had in their run. */
  private static List<FieldMapping> idsOf(List<Field> fields, List<TableColumn> columns) {
    StructType known = new StructType(columns.stream().map(TableColumn::stored).toList());
    List<FieldMapping> ids = new ArrayList<>();
    for (Field field : fields) {
      int index = known.find(field.name());
      if (index < 0) {
        throw new SegueException(
                "rows that wait for `publishEvery` have the column `"
                    + field.name()
                    + "`, which the table no longer has.")
            .withNote("Give the table such a column until they are published.");
      }
      TableColumn column = columns.get(index);
      List<FieldMapping> children =
          field.type() instanceof StructType struct
              ? idsOf(struct.fields(), column.children())
              : idsOfParts(field.type(), column);
      ids.add(new FieldMapping(field.name(), column.id(), List.of(), children));
    }
    return ids;
  }

  private static List<FieldMapping> idsOfParts(DataType type, TableColumn column) {
    List<Field> parts = new ArrayList<>();
    for (Field part : TableColumn.partsOf(type)) {
      parts.add(new Field(column.children().get(parts.size()).stored().name(), part.type()));
    }
    return idsOf(parts, column.children());
  }
}
