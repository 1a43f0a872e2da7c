package dev.segue.sinks.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.text.Numbers;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A spool's publications, one file each. Runs compete to create the next number, and only the last
 * one counts. A stale run may create a number again after it was deleted, but never the last.
 */
final class PublicationLog {
  private final Storage storage;
  private final String folder;

  PublicationLog(Storage storage, String folder) {
    this.storage = storage;
    this.folder = folder;
  }

  Publication last() throws IOException {
    long number = lastNumber();
    while (number > 0) {
      byte[] content = read(number);
      long again = lastNumber();
      // A listing may miss an entry that is deleted meanwhile, but then this one was deleted first.
      if (content != null && again == number && storage.stat(pathOf(number)).isPresent()) {
        return parse(number, content);
      }
      number = again;
    }
    return Publication.NONE;
  }

  /** Tries to add an entry. Only {@link #last} tells whether it counts. */
  void propose(Publication publication) throws IOException {
    storage.createExclusive(
        pathOf(publication.number()),
        NodeJson.compact(NodeWriter.write(publication)).getBytes(UTF_8));
  }

  /** Deletes the entries before one, oldest first. */
  void deleteBefore(long number) throws IOException {
    for (long earlier : numbers()) {
      if (earlier < number) {
        storage.delete(pathOf(earlier));
      }
    }
  }

  private byte @Nullable [] read(long number) throws IOException {
    try {
      return storage.readAll(pathOf(number));
    } catch (NoSuchFileException e) {
      return null;
    }
  }

  private Publication parse(long number, byte[] content) {
    try {
      return NodeReader.read(NodeJson.parse(new String(content, UTF_8)), Publication.class);
    } catch (SegueException e) {
      throw new SegueException(
              pathOf(number) + " records which rows were published, and is damaged.", e)
          .withNote("Restore it, or write to another folder.");
    }
  }

  private long lastNumber() throws IOException {
    List<Long> numbers = numbers();
    return numbers.isEmpty() ? 0 : numbers.get(numbers.size() - 1);
  }

  private List<Long> numbers() throws IOException {
    return storage.list(folder).stream()
        .map(file -> Numbers.parseLong(file.name()))
        .filter(number -> number != Numbers.INVALID)
        .sorted()
        .toList();
  }

  private String pathOf(long number) {
    return StoragePaths.child(folder, Long.toString(number));
  }
}
