package dev.segue.sinks.file;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.segue.storage.Storage;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The file that says that a query has published in a folder, and up to which batch. It outlasts the
 * published files, which may be moved away.
 *
 * <p>Only its creation is synced, so that a batch does not pay for one more sync. The number stands
 * twice, so that a torn write reads as no number.
 */
record PublishMarker(Storage storage, String path) {
  private static final Pattern CONTENT = Pattern.compile("(\\d{1,18}) \\1\n");

  boolean exists() throws IOException {
    return storage.stat(path).isPresent();
  }

  /** The last batch that was published, if the marker tells. */
  OptionalLong lastBatch() throws IOException {
    try {
      Matcher content = CONTENT.matcher(new String(storage.readAll(path), US_ASCII));
      return content.matches()
          ? OptionalLong.of(Long.parseLong(content.group(1)))
          : OptionalLong.empty();
    } catch (NoSuchFileException e) {
      return OptionalLong.empty();
    }
  }

  /** A run's first write, which makes the file durably if it is missing. */
  void create(long batchId) throws IOException {
    if (exists() || !storage.createExclusive(path, contentOf(batchId))) {
      update(batchId);
    }
  }

  void update(long batchId) throws IOException {
    storage.overwrite(path, contentOf(batchId));
  }

  private static byte[] contentOf(long batchId) {
    return (batchId + " " + batchId + "\n").getBytes(US_ASCII);
  }
}
