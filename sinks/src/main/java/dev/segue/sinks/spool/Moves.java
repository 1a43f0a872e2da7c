package dev.segue.sinks.spool;

import dev.segue.storage.Storage;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** Moves of committed files, which a crash may have cut short or another run may have made. */
public final class Moves {
  private Moves() {}

  /** Moves a file to a name that is meant for it alone, unless that has been done. */
  public static void once(Storage storage, String from, String to) throws IOException {
    try {
      storage.move(from, to);
    } catch (NoSuchFileException e) {
      requireGone(storage, from, e);
    } catch (FileAlreadyExistsException e) {
      // No other file has this name, so a move was cut short, unless a file blocks a folder.
      if (storage.stat(to).isPresent()) {
        storage.delete(from);
      } else {
        requireGone(storage, from, e);
      }
    }
  }

  /** A file that is gone was moved. If it is still there, the failure had another cause. */
  public static void requireGone(Storage storage, String path, IOException failure)
      throws IOException {
    if (storage.stat(path).isPresent()) {
      throw failure;
    }
  }
}
