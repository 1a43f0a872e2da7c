package dev.segue.sinks.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.sinks.spool.Moves;
import dev.segue.storage.FileInfo;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.function.Consumer;

/** Moves one run's committed files into place. Any step may be repeated after a crash. */
final class Publisher {

  private final Storage storage;
  private final OutputFolder folder;
  private final long epoch;
  private final Consumer<String> onPartitionFile;
  private final BatchMarker lastBatch;
  private boolean marked;

  Publisher(Storage storage, OutputFolder folder, long epoch, Consumer<String> onPartitionFile) {
    this.storage = storage;
    this.folder = folder;
    this.epoch = epoch;
    this.onPartitionFile = onPartitionFile;
    lastBatch = new BatchMarker(storage, folder);
  }

  void publish(List<String> stagedNames) throws IOException {

    for (String name : stagedNames) {
      if (OutputFolder.isList(name)) {
        moveListed(name);
      } else {
        move(folder.staged(name), OutputFolder.publishedName(name));
      }
    }
  }

  /** Moves a spool's file to a path below the output, if it has not been moved. */
  void publishMerged(String path, String target) throws IOException {
    if (storage.stat(path).isPresent()) {
      move(path, target);
      onPartitionFile.accept(target);
    }
  }

  /** Deletes what this run and earlier ones left in staging. A later run's files are its own. */
  void discardUncommitted() throws IOException {

    for (FileInfo file : storage.list(folder.staging())) {
      if (OutputFolder.epochOf(file.name()) <= epoch) {
        storage.delete(file.path());
      }
    }
  }

  private void moveListed(String listName) throws IOException {
    String list = folder.staged(listName);
    try (InputFile file = storage.open(list);
        BufferedReader targets =
            new BufferedReader(new InputStreamReader(file.streamFrom(0), UTF_8))) {
      int line = 0;
      for (String target = targets.readLine(); target != null; target = targets.readLine()) {
        move(folder.staged(OutputFolder.listedName(listName, line++)), target);
        onPartitionFile.accept(target);
      }
    } catch (NoSuchFileException e) {
      Moves.requireGone(storage, list, e);
    }
    storage.delete(list);
  }

  private void move(String staged, String target) throws IOException {
    if (!marked) {
      if (storage.stat(staged).isEmpty()) {
        return;
      }
      mark();
    }
    lastBatch.advance(OutputFolder.batchOf(StoragePaths.name(target)));
    Moves.once(storage, staged, folder.published(target));
  }

  private void mark() throws IOException {
    if (storage.stat(folder.marker()).isEmpty()) {
      storage.createExclusive(folder.marker(), new byte[0]);
    }
    marked = true;
  }
}
