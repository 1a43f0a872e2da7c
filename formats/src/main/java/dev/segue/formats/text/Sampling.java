package dev.segue.formats.text;

import dev.segue.spi.error.SegueException;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses what inference reads: every record of the first 128 MiB, and then the first 128 KiB of up
 * to 1,000 of the other files, evenly spread and ending with the last.
 */
public final class Sampling {
  private static final long WHOLE_BYTES = 128 << 20;
  private static final long BYTES_OF_LATER_FILE = 128 << 10;
  private static final int LATER_FILES = 1000;

  /** Starts on one file. */
  @FunctionalInterface
  public interface Observer {
    /** The file's records, which are observed as they are taken. */
    TextRecords open(TextInput input, String name) throws IOException;
  }

  private final Storage storage;
  private final @Nullable Charset encoding;
  private final Observer observer;
  private boolean anyGood;
  private @Nullable String firstProblem;

  private Sampling(Storage storage, @Nullable Charset encoding, Observer observer) {
    this.storage = storage;
    this.encoding = encoding;
    this.observer = observer;
  }

  /** Reads the sample. Bad records are passed over, unless there are no others. */
  public static void read(
      Storage storage, List<String> paths, @Nullable Charset encoding, Observer observer)
      throws IOException {
    Sampling sampling = new Sampling(storage, encoding, observer);
    int next = 0;
    for (long left = WHOLE_BYTES; left > 0 && next < paths.size(); next++) {
      left -= sampling.readFile(paths.get(next), Math.max(left, BYTES_OF_LATER_FILE));
    }
    long remaining = (long) paths.size() - next;
    long picks = Math.min(remaining, LATER_FILES);
    for (int pick = 1; pick <= picks; pick++) {
      sampling.readFile(
          paths.get(next + (int) (pick * remaining / picks) - 1), BYTES_OF_LATER_FILE);
    }
    if (!sampling.anyGood && sampling.firstProblem != null) {
      throw new SegueException(sampling.firstProblem)
          .withNote("No record could be read, so no `schema` can be inferred.");
    }
  }

  private long readFile(String path, long mostBytes) throws IOException {
    try (TextInput input = TextInput.open(storage.open(path), path, encoding)) {
      TextRecords records = observer.open(input, path);
      while (input.offset() < mostBytes && records.hasNext()) {
        long line = input.line();
        BadRecord bad = records.take();
        anyGood |= bad == null;
        if (bad != null && firstProblem == null) {
          firstProblem = TextReader.place(path, line) + ": " + bad.message();
        }
      }
      return input.offset();
    }
  }
}
