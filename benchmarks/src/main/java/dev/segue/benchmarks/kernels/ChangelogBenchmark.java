package dev.segue.benchmarks.kernels;

import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.state.StateStores;
import dev.segue.checkpoint.state.StateUpdate;
import dev.segue.checkpoint.state.StateVersion;
import dev.segue.job.run.RunOptions;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.storage.LocalStorage;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Adds a batch's keys to empty state, with and without writing and syncing their changelog. */
public class ChangelogBenchmark extends KernelBenchmark {
  private final Storage storage = new LocalStorage();
  private final Path folder =
      Path.of(System.getProperty("java.io.tmpdir"), "segue-changelog-" + UUID.randomUUID());
  private final List<List<byte[]>> groups =
      Stream.<List<byte[]>>generate(ArrayList::new).limit(KeyHash.DEFAULT_GROUPS).toList();

  @Setup
  public void groupKeys() throws IOException {
    Files.createDirectory(folder);
    for (byte[] key : SampleEvents.keys(1)) {
      groups.get(KeyHash.group(KeyHash.of(key, 0, key.length), groups.size())).add(key);
    }
  }

  @TearDown
  public void deleteFolder() throws IOException {
    Files.delete(folder);
  }

  @Benchmark
  public void add() throws IOException {
    try (StateStores stores = newStores();
        StateUpdate update = begin(stores)) {
      addKeys(update);
    }
  }

  @Benchmark
  public void addAndLog() throws IOException {
    try (StateStores stores = newStores();
        StateUpdate update = begin(stores)) {
      addKeys(update);
      Files.delete(folder.resolve(requireNonNull(update.finish().changelog()).name()));
    }
  }

  private StateStores newStores() {
    return new StateStores(storage, RunOptions.StateBackend.MEMORY);
  }

  private StateUpdate begin(StateStores stores) {
    return stores.begin(
        new StateUpdate.Request(
            folder.toString(),
            StateVersion.EMPTY,
            "next",
            0,
            KeyHash.DEFAULT_GROUPS,
            Long.MIN_VALUE,
            1));
  }

  private void addKeys(StateUpdate update) throws IOException {
    StateKey view = new StateKey();
    for (int group = 0; group < KeyHash.DEFAULT_GROUPS; group++) {
      KeyValueStore state = update.group(group);
      long expiry = 1_735_689_600_000_000L;
      for (byte[] key : groups.get(group)) {
        expiry += 100_003;
        state.add(view.wrap(key, 0, key.length), expiry);
      }
    }
  }
}
