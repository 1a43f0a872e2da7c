package dev.segue.checkpoint.state;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.bytes.KeyHash;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/**
 * Rewrites consecutive committed files as one snapshot, which holds the last version of each key.
 */
final class Merge implements Runnable {
  /** A larger group is merged in several passes, each for some of its hashes. */
  private static final long BYTES_A_PASS = 8 << 20;

  private static final int GOLDEN_RATIO = 0x9e3779b9;

  private final Storage storage;
  private final String folder;
  private final long epoch;
  private final List<StateFile> inputs;
  private final long evictedThrough;

  /** Whether older files remain, whose entries an expired one here must go on hiding. */
  private final boolean hasOlderFiles;

  private final CompletableFuture<List<StateFile>> outcome = new CompletableFuture<>();
  private volatile boolean isCancelled;

  /** A merge of a version's files from one of them to the last. */
  Merge(Storage storage, String folder, long epoch, StateVersion version, int firstInput) {
    this.storage = storage;
    this.folder = folder;
    this.epoch = epoch;
    inputs = List.copyOf(version.files().subList(firstInput, version.files().size()));
    evictedThrough = version.evictedThrough();
    hasOlderFiles = firstInput > 0;
  }

  List<StateFile> inputs() {
    return inputs;
  }

  boolean isDone() {
    return outcome.isDone();
  }

  /** Waits for what replaces the inputs: one file, or none if nothing was alive. */
  List<StateFile> await() throws IOException {
    try {
      return outcome.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while merging the state in " + folder);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      if (e.getCause() instanceof Error failure) {
        throw failure;
      }
      throw (RuntimeException) requireNonNull(e.getCause());
    }
  }

  /** Asks it to give up after the group under way. */
  void cancel() {
    isCancelled = true;
  }

  @Override
  public void run() {
    try {
      outcome.complete(write());
    } catch (IOException | RuntimeException | Error e) {
      outcome.completeExceptionally(e);
    }
  }

  private List<StateFile> write() throws IOException {
    try (FileSequence files = new FileSequence(storage, folder, inputs);
        StateFileWriter snapshot =
            new StateFileWriter(storage, folder, epoch, StateFormat.Kind.SNAPSHOT)) {
      int endGroup = inputs.stream().mapToInt(StateFile::endGroup).max().orElse(0);
      for (int group = 0; group < endGroup; group++) {
        int passes = (int) ((files.bytesOf(group) + BYTES_A_PASS - 1) / BYTES_A_PASS);
        for (int pass = 0; pass < passes; pass++) {
          if (isCancelled) {
            throw new CancellationException();
          }
          lastVersions(files, group, pass, passes).forEachChange(snapshot);
        }
        snapshot.endGroup(group);
      }
      StateFile written = snapshot.finish();
      return written == null ? List.of() : List.of(written);
    }
  }

  private MemoryGroup lastVersions(FileSequence files, int group, int pass, int passes)
      throws IOException {
    MemoryGroup entries = new MemoryGroup();
    files.read(
        group,
        (bytes, keyStart, keyLength, valueLength, expiry) -> {
          int hash = KeyHash.of(bytes, keyStart, keyLength);
          // All hashes in a key group share their top bits, so mix the hash before choosing its
          // pass.
          if (Integer.toUnsignedLong(hash * GOLDEN_RATIO) * passes >>> Integer.SIZE != pass) {
            return;
          }
          boolean isAlive = expiry > evictedThrough;
          if (isAlive || hasOlderFiles) {
            entries.put(
                bytes,
                keyStart,
                keyLength,
                hash,
                expiry,
                bytes,
                keyStart + keyLength,
                isAlive ? valueLength : 0);
          } else {
            entries.remove(bytes, keyStart, keyLength, hash);
          }
        });
    return entries;
  }
}
