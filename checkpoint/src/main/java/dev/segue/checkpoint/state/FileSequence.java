package dev.segue.checkpoint.state;

import dev.segue.checkpoint.store.EntryConsumer;
import dev.segue.checkpoint.store.GroupStore;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Some state files read as one, oldest first. Each is opened when a group first needs it. */
final class FileSequence implements Closeable {
  /** How many bytes a load may leave unsettled, so that a group need not fit the heap. */
  private static final int LOADED_AT_ONCE = 1 << 17;

  private final Storage storage;
  private final String folder;
  private final List<StateFile> files;
  private final Map<StateFile, StateFileReader> opened = new HashMap<>();
  private long unsettledBytes;

  FileSequence(Storage storage, String folder, List<StateFile> files) {
    this.storage = storage;
    this.folder = folder;
    this.files = files;
  }

  /**
   * Puts the last version of each of a group's keys in a store, and settles it.
   *
   * @param keepsExpired whether an entry that has expired stays, without its value
   */
  void load(int group, GroupStore store, long evictedThrough, boolean keepsExpired)
      throws IOException {
    EntryConsumer loader =
        (bytes, keyStart, keyLength, valueLength, expiry) -> {
          int hash = KeyHash.of(bytes, keyStart, keyLength);
          boolean isAlive = expiry > evictedThrough;
          if (isAlive || keepsExpired) {
            store.put(
                bytes,
                keyStart,
                keyLength,
                hash,
                expiry,
                bytes,
                keyStart + keyLength,
                isAlive ? valueLength : 0);
          } else {
            store.remove(bytes, keyStart, keyLength, hash);
          }
          unsettledBytes += keyLength + valueLength;
          if (unsettledBytes >= LOADED_AT_ONCE) {
            store.settle();
            unsettledBytes = 0;
          }
        };
    for (StateFileReader reader : readersOf(group)) {
      reader.read(group, loader);
    }
    store.settle();
  }

  @Override
  public void close() throws IOException {
    for (StateFileReader reader : opened.values()) {
      reader.close();
    }
    opened.clear();
  }

  private List<StateFileReader> readersOf(int group) throws IOException {
    List<StateFileReader> readers = new ArrayList<>();
    for (StateFile file : files) {
      if (file.firstGroup() <= group && group < file.endGroup()) {
        StateFileReader reader = opened.get(file);
        if (reader == null) {
          reader = StateFileReader.open(storage, folder, file);
          opened.put(file, reader);
        }
        readers.add(reader);
      }
    }
    return readers;
  }
}
