package dev.segue.sources.file.parquet;

import dev.segue.formats.parquet.ParquetFile;
import dev.segue.formats.parquet.read.ParkedScans;
import dev.segue.sources.file.listing.SourceFile;
import dev.segue.sources.file.split.FileColumns;
import dev.segue.sources.file.split.ReadSpec;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.option.Node;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.source.Split;
import dev.segue.spi.source.StatisticsFilter;
import dev.segue.spi.vector.BatchConsumer;
import dev.segue.storage.InputFile;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.NoSuchFileException;
import java.util.List;

/**
 * Reads ranges of rows.
 *
 * @param result what it will have done, which the footers tell ahead
 */
record ParquetSplit(ReadSpec spec, List<Range> ranges, long estimatedRows, Node result)
    implements Split {
  /** Some rows of a group, in the version of the file that was planned. */
  record Range(SourceFile file, int group, long fromRow, long toRow) implements Serializable {}

  @Override
  public Split withAllColumns() {
    return new ParquetSplit(spec.whole(), ranges, estimatedRows, result);
  }

  @Override
  public Node read(Worker worker, ReadProblems problems, BatchConsumer out) throws IOException {
    return read(worker, problems, (bounds, rows) -> false, out);
  }

  @Override
  public Node read(
      Worker worker, ReadProblems problems, StatisticsFilter statisticsFilter, BatchConsumer out)
      throws IOException {
    FooterCache footers =
        worker.resources().shared(FooterCache.class, FooterCache.class, FooterCache::new);
    int next = 0;
    while (next < ranges.size()) {
      SourceFile file = ranges.get(next).file();
      FileColumns columns = new FileColumns(file, spec, true, problems);
      try (InputFile input = worker.storage().open(file.path())) {
        if (file.current(worker.storage())
            .filter(now -> now.listed().isSameVersion(file.listed()))
            .isEmpty()) {
          throw file.changedWhileRead();
        }
        ParquetFile footer = footers.of(input, file).resuming(ParkedScans.of(worker));
        reportUnknownColumns(footer, file, columns);
        for (; next < ranges.size() && ranges.get(next).file().path().equals(file.path()); next++) {
          Range range = ranges.get(next);
          if (!isPassedOver(range, footer, columns, statisticsFilter)) {
            footer.read(
                input,
                range.group(),
                range.fromRow(),
                range.toRow(),
                columns.stored(),
                batch -> out.accept(columns.complete(batch)),
                columns);
          }
        }
      } catch (NoSuchFileException e) {
        throw file.path().equals(e.getFile()) ? file.changedWhileRead() : e;
      }
    }
    return result;
  }

  /** Rows that might be malformed are read, so that a filter hides none of them. */
  private static boolean isPassedOver(
      Range range, ParquetFile footer, FileColumns columns, StatisticsFilter statisticsFilter) {
    return footer
        .bounds(range.group(), columns.stored())
        .flatMap(bounds -> columns.completeBounds(bounds, footer.schema()))
        .filter(bounds -> statisticsFilter.passesOver(bounds, range.toRow() - range.fromRow()))
        .isPresent();
  }

  private static void reportUnknownColumns(
      ParquetFile footer, SourceFile file, FileColumns columns) {
    for (String name : footer.schema().names()) {
      columns.unknownField(name, file.shown());
    }
  }
}
