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
import java.util.OptionalLong;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Names and encodes a table's new files. Their names sort in the order of their rows. */
public record DataFileFormat(
    List<TableColumn> columns, Compression compression, long lastBatch, int task)
    implements Merger.Format, Serializable {
  private static final Pattern NAME =
      Pattern.compile("part-(\\d{12})-\\d{5,}-\\d{5,}-[0-9a-f]{32}\\.parquet");

  /** The last batch whose rows a file has, if Segue named it. */
  public static OptionalLong batchOf(String fileName) {
    Matcher name = NAME.matcher(fileName);
    return name.matches() ? OptionalLong.of(Long.parseLong(name.group(1))) : OptionalLong.empty();
  }

  @Override
  public String newName(int index) {
    return String.format(
        Locale.ROOT,
        "part-%012d-%05d-%05d-%s.parquet",
        lastBatch,
        task,
        index,
        UUID.randomUUID().toString().replace("-", ""));
  }

  @Override
  public BatchWriter open(OutputStream out, StructType schema) throws IOException {
    return new ParquetFileEncoder(compression)
        .open(
            out,
            schema,
            ChangedKeys.isKeyless(schema) ? List.of() : idsOf(schema.fields(), columns));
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
      ids.add(new FieldMapping(field.name(), column.id(), List.of(), false, children));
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
