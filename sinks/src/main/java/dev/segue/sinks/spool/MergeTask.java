package dev.segue.sinks.spool;

import dev.segue.spi.connector.Worker;
import dev.segue.spi.sink.SinkTasks;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * Writes a share of the rows that wait as few files.
 *
 * @param number its place among the tasks of a publication
 */
record MergeTask(
    Share share,
    int number,
    long lastBatch,
    Spool.Encoding encoding,
    MergedFolder folder,
    SpoolLimits limits)
    implements SinkTasks.Task<MergeTask.Result> {
  /** The files in the order of their rows, and what the writer of each has counted. */
  record Result(List<Publication.MergedFile> files, List<Map<String, Long>> metrics)
      implements Serializable {}

  /** Where the files of the publication with a number are staged. */
  record MergedFolder(String path, long publication) implements Serializable {
    String pathOf(String name) {
      return StoragePaths.child(path, publication + "_" + name + ".staged");
    }
  }

  @Override
  public Result run(Worker worker) throws IOException {
    Storage storage = worker.storage();
    try (Merger merger =
        new Merger(
            encoding.formatFor(lastBatch, number),
            name -> storage.createUncached(folder.pathOf(name)),
            limits.fileBytes())) {
      new SpoolReader(storage, limits).read(share, encoding.before(merger));
      return new Result(merger.finish(), merger.metrics());
    }
  }
}
