package dev.segue.connectors.table.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.sinks.spool.Publication;
import dev.segue.sinks.spool.Spool;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeReader;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Moves committed files into a table's folder, and commits them there. Any step may be repeated,
 * also by two runs at once.
 */
record Appender(OutputTable table, String queryId, Staging staging, Storage storage)
    implements Spool.Destination {
  @Override
  public Spool.Encoding encoding() {
    return new TableEncoding(table.layout().columns(), table.layout().compression());
  }

  @Override
  public void show(Publication publication, Function<Publication.MergedFile, String> paths)
      throws IOException {
    once(publication.lastBatch(), () -> place(publication, paths));
  }

  /** Appends the files on the lists that a batch's tasks staged. */
  void appendListed(long batchId, List<String> lists) throws IOException {
    List<String> staged = new ArrayList<>();
    once(
        batchId,
        () -> {
          List<WrittenFile> files = new ArrayList<>();
          for (String list : lists) {
            Publication listed =
                NodeReader.read(
                    NodeJson.parse(new String(storage.readAll(staging.pathOf(list)), UTF_8)),
                    Publication.class);
            Function<Publication.MergedFile, String> paths =
                file -> staging.ownerOf(list).dataFile(file.name());
            files.addAll(place(listed, paths));
            listed.files().stream().map(paths).forEach(staged::add);
          }
          return files;
        });
    lists.stream().map(staging::pathOf).forEach(staged::add);
    for (String path : staged) {
      storage.delete(path);
    }
  }

  private interface Placement {
    List<WrittenFile> place() throws IOException;
  }

  private void once(long batchId, Placement placement) throws IOException {
    if (table.lastBatch(queryId) < batchId) {
      commit(batchId, placement);
    }
    table.maintain(staging);
  }

  private void commit(long batchId, Placement placement) throws IOException {
    List<WrittenFile> files;
    try {
      files = placement.place();
    } catch (NoSuchFileException e) {
      if (table.lastBatch(queryId) >= batchId) {
        return;
      }
      throw new SegueException(
              "batch "
                  + batchId
                  + " is committed, but the table does not have it, and its file "
                  + e.getFile()
                  + " is gone.",
              e)
          .withNote(
              "The table was replaced, or its `_segue` folder was cleaned. Restore it, or write to a new table with a new checkpoint.");
    }
    List<WrittenFile> keys =
        files.stream().filter(file -> file.partition().equals(ChangedKeys.PARTITION)).toList();
    if (keys.isEmpty()) {
      table.append(queryId, batchId, files);
    } else {
      table.upsert(
          queryId, batchId, files.stream().filter(file -> !keys.contains(file)).toList(), keys);
    }
  }

  private List<WrittenFile> place(
      Publication publication, Function<Publication.MergedFile, String> paths) throws IOException {
    List<WrittenFile> files = new ArrayList<>();
    for (Publication.MergedFile file : publication.files()) {
      String path = paths.apply(file);
      if (!file.partition().equals(ChangedKeys.PARTITION)) {
        path = table.pathOf(file.partition(), file.name());
        link(paths.apply(file), path);
      }
      files.add(WrittenFile.read(storage, path, file.partition()));
    }
    return files;
  }

  /**
   * The staged name stays until the commit, since a vacuum after a crash would take the new one for
   * an orphan.
   */
  private void link(String staged, String path) throws IOException {
    try {
      storage.link(staged, path);
    } catch (NoSuchFileException | FileAlreadyExistsException e) {
      // No other file has this name, so an earlier attempt placed it.
      if (storage.stat(path).isEmpty()) {
        throw e;
      }
    }
  }
}
