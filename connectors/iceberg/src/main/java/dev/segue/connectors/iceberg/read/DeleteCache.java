package dev.segue.connectors.iceberg.read;

import dev.segue.spi.connector.Worker;
import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Keeps the deletes that tasks have read lately, since one file of them may serve many data files.
 * It is safe for several threads.
 */
final class DeleteCache implements AutoCloseable {
  private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 8;

  private final Map<Object, Sized> recent = new LinkedHashMap<>(16, 0.75f, true);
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
    synchronized (this) {
      Sized kept = recent.get(key);
      if (kept != null) {
        return type.cast(kept);
      }
    }
    T loaded = loader.load();
    keep(key, loaded);
    return loaded;
  }

  @Override
  public synchronized void close() {
    recent.clear();
    bytes = 0;
  }

  private synchronized void keep(Object key, Sized value) {
    if (recent.putIfAbsent(key, value) == null) {
      bytes += value.bytes();
    }
    for (Iterator<Sized> oldest = recent.values().iterator();
        bytes > MOST_BYTES && recent.size() > 1; ) {
      bytes -= oldest.next().bytes();
      oldest.remove();
    }
  }
}
