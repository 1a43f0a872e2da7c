package dev.segue.connectors.table.source;

import dev.segue.connectors.table.DataFileReader;
import dev.segue.connectors.table.TableColumn;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.source.Split;
import dev.segue.spi.source.StatisticsFilter;
import dev.segue.spi.vector.BatchConsumer;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;

/** Reads ranges of data files, and returns the descriptions of those that are gone. */
record TableSplit(
    List<TableColumn> columns,
    Projection projection,
    TableOptions.OnGap onGap,
    List<DataFileReader.Range> ranges,
    long estimatedRows)
    implements Split {
  @Override
  public Split withAllColumns() {
    return new TableSplit(columns, projection.whole(), onGap, ranges, estimatedRows);
  }

  @Override
  public Node read(Worker worker, ReadProblems problems, BatchConsumer out) throws IOException {
    return read(worker, problems, (bounds, rows) -> false, out);
  }

  @Override
  public Node read(Worker worker, ReadProblems problems, StatisticsFilter filter, BatchConsumer out)
      throws IOException {
    DataFileReader reader = new DataFileReader(columns, projection);
    List<String> gaps = new ArrayList<>();
    for (DataFileReader.Range range : ranges) {
      try {
        reader.read(worker, range, filter, problems, out);
      } catch (NoSuchFileException e) {
        if (!range.file().path().equals(e.getFile()) && range.file().deletes().isEmpty()) {
          throw e;
        }
        gaps.add(
            onGap.accept(
                "`"
                    + range.name()
                    + "` is a file of the table, but it"
                    + (range.file().deletes().isEmpty() ? "" : " or its list of deleted rows")
                    + " is gone before it was read. Its version may have expired."));
      }
    }
    return NodeWriter.write(gaps);
  }
}
