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
 * with it, while it is still in the processor's cache.
 */
final class RangeUpdate implements StateUpdate {

  private final Request request;
  private final GroupStores backend;
  private final GroupCache cache;
  private final FileSequence committedFiles;
  private final StateFileWriter changelog;
  private final List<GroupStore> taken = new ArrayList<>();
  private @Nullable GroupUpdate current;
  private int nextGroup;

  private long updated;
  private long removed;

  RangeUpdate(Request request, Storage storage, GroupStores backend, GroupCache cache) {
    this.request = request;
    this.backend = backend;
    this.cache = cache;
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
      long evictThrough = Math.max(request.evictThrough(), request.from().evictedThrough());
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
    for (GroupStore store : taken) {
      rows += store.size();
      memoryBytes += store.memoryBytes();
      nextExpiry = Math.min(nextExpiry, store.nextExpiry());
      cache.keep(group++, request.nextId(), store);
    }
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
    if (current != null) {
      current.finish(changelog);
      changelog.endGroup(nextGroup - 1);
      updated += current.updated();
      removed += current.removed();
      current = null;
    }
  }

  private GroupStore take(int group) throws IOException {
    GroupStore cached = cache.take(group, request.from().id());
    GroupStore store = cached == null ? backend.create() : cached;
    taken.add(store);
    if (cached == null) {
      committedFiles.load(group, store, request.from().evictedThrough(), false);
    }
    return store;
  }
}
