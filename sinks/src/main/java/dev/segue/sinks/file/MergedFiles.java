package dev.segue.sinks.file;

import dev.segue.formats.FileEncoder;
import dev.segue.sinks.spool.Publication;
import dev.segue.sinks.spool.Spool;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.sink.SinkWriter;
import java.io.IOException;
import java.util.Map;
import java.util.function.Function;

/** Publishes a spool's merged files in an output folder. */
record MergedFiles(
    OutputFolder folder, FileEncoder encoder, Publisher publisher, ConnectorContext context)
    implements Spool.Destination {
  @Override
  public Spool.Encoding encoding() {
    return new FolderEncoding(folder, encoder);
  }

  /** The batches' progress was reported before their rows became text, so it lacks this count. */
  @Override
  public void count(Map<String, Long> metrics) {
    long escaped = metrics.getOrDefault(SinkWriter.ESCAPED_FORMULAS, 0L);
    if (escaped > 0) {
      context.warn(
          escaped
              + (escaped == 1 ? " value" : " values")
              + " in a new file of `"
              + context.display(folder.path())
              + "` got a leading `'`, so that a spreadsheet does not run them (`escapeFormulas`).");
    }
  }

  @Override
  public void show(Publication publication, Function<Publication.MergedFile, String> paths)
      throws IOException {
    for (Publication.MergedFile file : publication.files()) {
      publisher.publishMerged(paths.apply(file), file.partition() + file.name());
    }
  }
}
