package dev.segue.sinks.file;

import dev.segue.spi.text.Numbers;
import dev.segue.storage.FileInfo;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * The file whose name gives the last batch that a query has published in a folder. It outlasts the
 * published files, which may be moved away.
 *
 * <p>It is empty, so a reader whose glob takes it in finds no rows. It is not synced, so a power
 * cut may leave an earlier marker or none, but never a later one.
 */
final class BatchMarker {
  private final Storage storage;
  private final String prefix;

  /** The batch that this run marked last, or -1. */
  private long marked = -1;

  BatchMarker(Storage storage, OutputFolder folder) {
    this.storage = storage;
    prefix = folder.staging() + ".batch-";
  }

  OptionalLong lastBatch() throws IOException {
    return batches().stream().mapToLong(Long::longValue).max();
  }

  /** Moves the marker to a committed batch. */
  void advance(long batchId) throws IOException {
    if (batchId == marked) {
      return;
    }
    List<Long> earlier = marked < 0 ? batches() : List.of(marked);
    storage.overwrite(pathOf(batchId), new byte[0]);
    marked = batchId;
    for (long batch : earlier) {
      if (batch < batchId) {
        storage.delete(pathOf(batch));
      }
    }
  }

  String pathOf(long batchId) {
    return prefix + batchId;
  }

  private List<Long> batches() throws IOException {
    String start = StoragePaths.name(prefix);
    List<Long> batches = new ArrayList<>();
    for (FileInfo file : storage.list(StoragePaths.parent(prefix))) {
      if (file.name().startsWith(start)) {
        batches.add(Numbers.parseLong(file.name().substring(start.length())));
      }
    }
    batches.removeIf(batch -> batch == Numbers.INVALID);
    return batches;
  }
}
