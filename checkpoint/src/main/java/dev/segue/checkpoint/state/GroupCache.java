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
  private final Map<Integer, Tagged> groups = new ConcurrentHashMap<>();

  private record Tagged(String versionId, GroupStore store) {}

  /**
   * Takes a group out, so that an attempt that fails cannot leave its changes behind. Null unless
   * it is at that version.
   */
  @Nullable GroupStore take(int group, String versionId) {
    Tagged found = groups.remove(group);
    if (found == null) {
      return null;
    }
    if (found.versionId().equals(versionId) && found.store().isIntact()) {
      return found.store();
    }
    found.store().discard();
    return null;
  }

  void keep(int group, String versionId, GroupStore store) {
    Tagged displaced = groups.put(group, new Tagged(versionId, store));
    if (displaced != null) {
      displaced.store().discard();
    }
  }
}
