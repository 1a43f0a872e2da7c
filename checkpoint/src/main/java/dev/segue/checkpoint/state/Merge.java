package dev.segue.checkpoint.state;

import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.store.HeapBudget;
import dev.segue.checkpoint.store.SpillingGroup;
import dev.segue.checkpoint.store.SpillingStores;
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

  private final Storage storage;
  private final HeapBudget budget;
  private final String folder;
  private final long epoch;
  private final List<StateFile> inputs;
  private final long evictedThrough;

  /** Whether older files remain, whose entries an expired one here must go on hiding. */
  private final boolean hasOlderFiles;

  private final CompletableFuture<List<StateFile>> outcome = new CompletableFuture<>();
  private volatile boolean isCancelled;

  /** A merge of a version's files from one of them to the last. */
  Merge(
      Storage storage,
      HeapBudget budget,
      String folder,
      long epoch,
      StateVersion version,
      int firstInput) {
    this.storage = storage;
    this.budget = budget;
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
        SpillingStores stores = new SpillingStores(budget);
        StateFileWriter snapshot =
            new StateFileWriter(storage, folder, epoch, StateFormat.Kind.SNAPSHOT)) {
      int endGroup = inputs.stream().mapToInt(StateFile::endGroup).max().orElse(0);
      for (int group = 0; group < endGroup; group++) {
        if (isCancelled) {
          throw new CancellationException();
        }
        SpillingGroup lastVersions = stores.create();
        files.load(group, lastVersions, evictedThrough, hasOlderFiles);
        lastVersions.forEachEntry(snapshot);
        lastVersions.discard();
        snapshot.endGroup(group);
      }
      StateFile written = snapshot.finish();
      return written == null ? List.of() : List.of(written);
    }
  }
}
