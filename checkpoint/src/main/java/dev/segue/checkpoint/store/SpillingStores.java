package dev.segue.checkpoint.store;

import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The default backend. Its groups are on the heap while a budget allows, and beyond it in a
 * temporary file.
 */
public final class SpillingStores implements GroupStores {
  private final HeapBudget budget;
  private final Set<SpillingGroup> groups = ConcurrentHashMap.newKeySet();
  private @Nullable ScratchFile file;

  public SpillingStores(HeapBudget budget) {
    this.budget = budget;
  }

  @Override
  public SpillingGroup create() {
    SpillingGroup group = new SpillingGroup(this, budget);
    groups.add(group);
    return group;
  }

  @Override
  public synchronized void close() throws IOException {
    groups.forEach(SpillingGroup::discard);
    if (file != null) {
      file.close();
    }
  }

  synchronized ScratchFile file() {
    if (file == null || !file.isOpen()) {
      file = new ScratchFile();
    }
    return file;
  }

  void forget(SpillingGroup group) {
    groups.remove(group);
  }
}
