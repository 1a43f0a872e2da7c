package dev.segue.checkpoint.state;

import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.store.GroupStore;
import dev.segue.checkpoint.store.GroupStores;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Updates a task's key groups in turn. Each group's changes are logged as soon as the task is done
 * with it, while it is still in the processor's cache. A group in which nothing changes or expires
 * only moves to the next version.
 */
final class RangeUpdate implements StateUpdate {
  private final Request request;
  private final long evictThrough;
  private final GroupStores backend;
  private final GroupCache cache;
  private final FileSequence committedFiles;
  private final StateFileWriter changelog;
  private final List<GroupStore> taken = new ArrayList<>();
  private final List<GroupCache.Cached> done = new ArrayList<>();
  private @Nullable GroupUpdate current;

  /** The current group as the cache had it; null if it was loaded. */
  private GroupCache.@Nullable Cached before;

  private int nextGroup;
  private long updated;
  private long removed;

  RangeUpdate(Request request, Storage storage, GroupStores backend, GroupCache cache) {
    this.request = request;
    this.backend = backend;
    this.cache = cache;
    evictThrough = Math.max(request.evictThrough(), request.from().evictedThrough());
    committedFiles = new FileSequence(storage, request.folder(), request.from().files());
    changelog =
        new StateFileWriter(storage, request.folder(), request.epoch(), StateFormat.Kind.CHANGELOG);
    nextGroup = request.firstGroup();
  }

  @Override
  public KeyValueStore group(int group) throws IOException {
    if (group < nextGroup - 1 || group < request.firstGroup() || group >= request.endGroup()) {
      throw new IllegalArgumentException(
          "key group " + group + " is out of order, or outside the task's range");
    }
    while (nextGroup <= group) {
      leaveGroup();
      current = new GroupUpdate(take(nextGroup++), evictThrough);
    }
    return requireNonNull(current);
  }

  @Override
  public Result finish() throws IOException {
    if (nextGroup < request.endGroup()) {
      group(request.endGroup() - 1);
    }
    leaveGroup();
    StateFile file = changelog.finish();
    long rows = 0;
    long memoryBytes = 0;
    long nextExpiry = KeyValueStore.NEVER;
    int group = request.firstGroup();
    for (GroupCache.Cached cached : done) {
      rows += cached.rows();
      memoryBytes += cached.memoryBytes();
      nextExpiry = Math.min(nextExpiry, cached.nextExpiry());
      cache.keep(group++, cached);
    }
    done.clear();
    taken.clear();
    return new Result(file, rows, updated, removed, memoryBytes, nextExpiry);
  }

  @Override
  public void close() throws IOException {
    try (committedFiles;
        changelog) {
      taken.forEach(GroupStore::discard);
      taken.clear();
    }
  }

  private void leaveGroup() throws IOException {
    if (current == null) {
      return;
    }
    GroupStore store = taken.get(taken.size() - 1);
    if (before != null
        && !current.hasChanged()
        && before.nextExpiry() > evictThrough
        && !store.needsRest()) {
      done.add(before.at(request.nextId()));
    } else {
      current.finish(changelog);
      changelog.endGroup(nextGroup - 1);
      updated += current.updated();
      removed += current.removed();
      done.add(GroupCache.Cached.of(request.nextId(), store));
    }
    current = null;
  }

  private GroupStore take(int group) throws IOException {
    before = cache.take(group, request.from().id());
    GroupStore store = before == null ? backend.create() : before.store();
    taken.add(store);
    if (before == null) {
      committedFiles.load(group, store, request.from().evictedThrough(), false);
    }
    return store;
  }
}
