package dev.segue.connectors.table.sink;

import dev.segue.connectors.table.TableColumn;
import dev.segue.formats.Compression;
import dev.segue.spi.type.StructType;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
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

  /** The columns that files store, under their stored names. */
  public StructType storedSchema() {
    return new StructType(stored().stream().map(index -> columns.get(index).stored()).toList());
  }
}
