package dev.segue.sinks.file;

import dev.segue.formats.BatchWriter;
import dev.segue.formats.FileEncoder;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.type.StructType;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.io.OutputStream;

/**
 * One attempt of one task.
 *
 * @param stem how the names of its files start
 */
record Attempt(Storage storage, OutputFolder folder, long epoch, String stem, FileEncoder encoder) {
  OutputStream create(String stagedName) throws IOException {
    return storage.create(folder.staged(stagedName));
  }

  BatchWriter open(String stagedName, StructType schema) throws IOException {
    OutputStream out = storage.createUncached(folder.staged(stagedName));
    try {
      return encoder.open(out, schema);
    } catch (IOException | RuntimeException e) {
      Resources.discard(out);
      throw e;
    }
  }

  void delete(String stagedName) throws IOException {
    storage.delete(folder.staged(stagedName));
  }
}
