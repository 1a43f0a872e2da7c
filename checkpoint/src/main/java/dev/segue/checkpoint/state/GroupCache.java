package dev.segue.checkpoint.state;

import dev.segue.checkpoint.store.GroupStore;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Caches one step's key groups in this process, each with the id of the state version that it
 * holds.
 */
final class GroupCache {
  private final Map<Integer, Cached> groups = new ConcurrentHashMap<>();

  /**
   * A group between batches, with its figures, so that a batch which leaves it alone need not ask
   * for them.
   */
  record Cached(String versionId, GroupStore store, long rows, long memoryBytes, long nextExpiry) {
    static Cached of(String versionId, GroupStore store) {
      return new Cached(versionId, store, store.size(), store.memoryBytes(), store.nextExpiry());
    }

    /** The same entries as part of a later version. */
    Cached at(String laterId) {
      return new Cached(laterId, store, rows, memoryBytes, nextExpiry);
    }
  }

  /**
   * Takes a group out, so that an attempt that fails cannot leave its changes behind. Null unless
   * it is at that version.
   */
  @Nullable Cached take(int group, String versionId) {
    Cached found = groups.remove(group);
    if (found == null || (found.versionId().equals(versionId) && found.store().isIntact())) {
      return found;
    }
    found.store().discard();
    return null;
  }

  void keep(int group, Cached cached) {
    Cached displaced = groups.put(group, cached);
    if (displaced != null) {
      displaced.store().discard();
    }
  }
}
