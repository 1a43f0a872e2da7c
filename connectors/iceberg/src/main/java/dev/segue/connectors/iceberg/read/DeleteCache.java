package dev.segue.connectors.iceberg.read;

import dev.segue.spi.connector.Worker;
import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the deletes that tasks have read lately, since one file of them may serve many data files.
 * It is safe for several threads.
 */
final class DeleteCache implements AutoCloseable {
  private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 8;
  private static final int LOAD_LOCKS = 64;

  private final Map<Object, Sized> recent = new LinkedHashMap<>(16, 0.75f, true);

  /** Tasks that want the same deletes wait for the first, so that the heap holds one copy. */
  private final List<Object> loadLocks = Stream.generate(Object::new).limit(LOAD_LOCKS).toList();

  private long bytes;

  /** Something that knows about how much heap it takes. */
  interface Sized {
    long bytes();
  }

  interface Loader<T> {
    T load() throws IOException;
  }

  static DeleteCache of(Worker worker) {
    return worker.resources().shared(DeleteCache.class, DeleteCache.class, DeleteCache::new);
  }

  <T extends Sized> T get(Object key, Class<T> type, Loader<T> loader) throws IOException {
    synchronized (loadLocks.get(Math.floorMod(key.hashCode(), LOAD_LOCKS))) {
      Sized value = find(key);
      if (value == null) {
        value = loader.load();
        keep(key, value);
      }
      return type.cast(value);
    }
  }

  @Override
  public synchronized void close() {
    recent.clear();
    bytes = 0;
  }

  private synchronized @Nullable Sized find(Object key) {
    return recent.get(key);
  }

  private synchronized void keep(Object key, Sized value) {
    recent.put(key, value);
    bytes += value.bytes();
    for (Iterator<Sized> oldest = recent.values().iterator();
        bytes > MOST_BYTES && recent.size() > 1; ) {
      bytes -= oldest.next().bytes();
      oldest.remove();
    }
  }
}
