package dev.segue.spi.connector;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Things that are worth keeping from one task to the next, such as a consumer. Safe for several
 * threads.
 */
public final class Resources implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Resources.class);
  private final Map<Object, Deque<AutoCloseable>> idle = new HashMap<>();
  private boolean closed;

  /** Takes a kept resource, if there is one. The caller then keeps or closes it. */
  public synchronized <T extends AutoCloseable> @Nullable T take(Object key, Class<T> type) {
    Deque<AutoCloseable> kept = idle.get(key);
    if (kept == null) {
      return null;
    }
    T resource = type.cast(kept.pop());
    if (kept.isEmpty()) {
      idle.remove(key);
    }
    return resource;
  }

  /** Keeps a resource for a later task. */
  public void keep(Object key, AutoCloseable resource) {
    synchronized (this) {
      if (!closed) {
        idle.computeIfAbsent(key, unused -> new ArrayDeque<>()).push(resource);
        return;
      }
    }
    discard(resource);
  }

  /** The one resource under a key, which all tasks use at once. The first to ask makes it. */
  public synchronized <T extends AutoCloseable> T shared(
      Object key, Class<T> type, Supplier<T> maker) {
    T found = take(key, type);
    T resource = found == null ? maker.get() : found;
    keep(key, resource);
    return resource;
  }

  @Override
  public void close() {
    List<AutoCloseable> all = new ArrayList<>();
    synchronized (this) {
      closed = true;
      idle.values().forEach(all::addAll);
      idle.clear();
    }
    all.forEach(Resources::discard);
  }

  /** Closes something whose failure to close can change no outcome. */
  public static void discard(AutoCloseable resource) {
    try {
      resource.close();
    } catch (Exception e) {
      LOG.debug("Could not close a {}", resource.getClass().getSimpleName(), e);
    }
  }
}
