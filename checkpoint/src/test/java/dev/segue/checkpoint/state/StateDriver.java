package dev.segue.checkpoint.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.checkpoint.store.HeapBudget;
import dev.segue.job.run.RunOptions;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import dev.segue.storage.Storage;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;

/** Runs batches over one step's state as the engine does, with text for keys and values. */
final class StateDriver implements Closeable {
  private final Storage storage;
  private final String folder;
  private final Executor merges;
  private HeapBudget budget = HeapBudget.ofProcess();
  private StateStores stores;
  private StateFiles files;
  private StateVersion version = StateVersion.EMPTY;
  private long epoch = 1;
  private long attempts;
  private long nextExpiry;

  /** What a batch does to one key group. */
  @FunctionalInterface
  interface Work {
    void on(int group, KeyValueStore state);
  }

  StateDriver(Storage storage, Path folder, RunOptions.StateBackend backend, Executor merges) {
    this.storage = storage;
    this.folder = folder.toString();
    this.merges = merges;
    stores = new StateStores(storage, backend);
    files = new StateFiles(storage, epoch, merges);
  }

  StateVersion version() {
    return version;
  }

  /** Runs a batch as two tasks that meet at a group, and does not commit it. */
  StateVersion attempt(long watermark, int boundary, Work work) throws IOException {
    String id = "attempt " + attempts++;
    List<StateUpdate.Result> results =
        List.of(
            task(id, 0, boundary, watermark, work),
            task(id, boundary, KeyHash.DEFAULT_GROUPS, watermark, work));
    nextExpiry = results.stream().mapToLong(StateUpdate.Result::nextExpiry).min().orElseThrow();
    return files.next(folder, version, id, watermark, results);
  }

  /** The least expiry after the last attempt. */
  long nextExpiry() {
    return nextExpiry;
  }

  void commit(StateVersion next) {
    version = next;
    files.committed(folder, next);
  }

  /** Commits a batch that puts one entry. */
  void put(long watermark, String key, long expiry, String value) throws IOException {
    commit(
        attempt(
            watermark,
            KeyHash.DEFAULT_GROUPS / 2,
            (group, state) -> {
              if (group == groupOf(key)) {
                put(state, key, expiry, value);
              }
            }));
  }

  Map<String, String> contents() throws IOException {
    Map<String, String> contents = new HashMap<>();
    commit(attempt(version.evictedThrough(), 1, (group, state) -> state.forEach(into(contents))));
    return contents;
  }

  /** Restarts with so much heap for the state. */
  void restart(RunOptions.StateBackend backend, long heapBytes) throws IOException {
    budget = HeapBudget.of(heapBytes);
    restart(backend);
  }

  void restart(RunOptions.StateBackend backend) throws IOException {
    close();
    stores = new StateStores(storage, backend, budget);
    files = new StateFiles(storage, budget, ++epoch, merges);
    files.clean(folder, version);
  }

  @Override
  public void close() throws IOException {
    files.close();
    stores.close();
  }

  static int groupOf(String key) {
    return KeyHash.group(keyOf(key).hash(), KeyHash.DEFAULT_GROUPS);
  }

  static boolean add(KeyValueStore state, String key, long expiry) {
    return state.add(keyOf(key), expiry);
  }

  static void put(KeyValueStore state, String key, long expiry, String value) {
    ByteWriter content = new ByteWriter(0);
    content.write(value.getBytes(UTF_8));
    state.put(keyOf(key), content, expiry);
  }

  static Optional<String> read(KeyValueStore state, String key) {
    return Optional.ofNullable(state.get(keyOf(key))).map(StateDriver::text);
  }

  static KeyValueStore.Visitor into(Map<String, String> entries) {
    return (key, value) -> assertThat(entries.put(text(key), text(value))).isNull();
  }

  private StateUpdate.Result task(String id, int first, int end, long watermark, Work work)
      throws IOException {
    try (StateUpdate update =
        stores.begin(new StateUpdate.Request(folder, version, id, first, end, watermark, epoch))) {
      for (int group = first; group < end; group++) {
        work.on(group, update.group(group));
      }
      return update.finish();
    }
  }

  static StateKey keyOf(String key) {
    byte[] bytes = key.getBytes(UTF_8);
    return new StateKey().wrap(bytes, 0, bytes.length);
  }

  static String text(ByteReader bytes) {
    return new String(bytes.array(), bytes.position(), bytes.remaining(), UTF_8);
  }
}
