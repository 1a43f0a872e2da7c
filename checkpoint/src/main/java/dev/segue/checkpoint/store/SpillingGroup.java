package dev.segue.checkpoint.store;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key group whose recent entries are on the heap, and whose others, if the heap was short, are in
 * sorted runs on disk. A key is alive in one place only. Entries move only once they are settled.
 */
public final class SpillingGroup implements GroupStore {
  private static final StateKey FIRST_KEY = new StateKey();
  private static final long MOST_FETCHED_BYTES = 4 << 20;

  /** A run is merged with all that is newer, once that is this many times its size. */
  private static final int MERGE_RATIO = 3;

  private final SpillingStores owner;
  private final HeapBudget budget;
  private final ScanPrefixes scanPrefixes = new ScanPrefixes();
  private final ByteReader keyView = new ByteReader(new byte[0]);
  private final ByteReader valueView = new ByteReader(new byte[0]);
  private MemoryGroup recent = new MemoryGroup();

  /** The oldest first. */
  private final List<DiskRun> runs = new ArrayList<>();

  private HeapBudget.Usage counted = HeapBudget.Usage.NONE;

  /**
   * The entries that this batch has found on disk, as most are then written. Each value is the
   * run's place, the entry's number, its expiry and its own value.
   */
  private @Nullable MemoryGroup fetched;

  private final ByteReader found = new ByteReader(new byte[0]);

  SpillingGroup(SpillingStores owner, HeapBudget budget) {
    this.owner = owner;
    this.budget = budget;
  }

  @Override
  public GroupStore direct() {
    return runs.isEmpty() ? recent : this;
  }

  @Override
  public boolean add(byte[] key, int start, int length, int hash, long expiry) {
    return !fetch(key, start, length, hash) && recent.add(key, start, length, hash, expiry);
  }

  @Override
  public boolean read(byte[] key, int start, int length, int hash, ByteReader value) {
    if (recent.read(key, start, length, hash, value)) {
      return true;
    } else if (!fetch(key, start, length, hash)) {
      return false;
    }
    found.skip(2 * Integer.BYTES + Long.BYTES);
    value.reset(found.array(), found.position(), found.remaining());
    return true;
  }

  @Override
  public long put(
      byte[] key,
      int start,
      int length,
      int hash,
      long expiry,
      byte[] value,
      int valueStart,
      int valueLength) {
    long former = recent.put(key, start, length, hash, expiry, value, valueStart, valueLength);
    return former == ABSENT ? removeFromDisk(key, start, length, hash) : former;
  }

  @Override
  public void putNew(ByteWriter key, ByteWriter value, long expiry) {
    recent.putNew(key, value, expiry);
  }

  @Override
  public void remove(byte[] key, int start, int length, int hash) {
    recent.remove(key, start, length, hash);
    removeFromDisk(key, start, length, hash);
  }

  @Override
  public void evict(long through, KeyValueStore.@Nullable Visitor evicted) {
    fetched = null;
    recent.evict(through, evicted);
    for (DiskRun run : runs) {
      run.evict(through, evicted == null ? null : entry -> show(entry, evicted));
    }
  }

  @Override
  public void forEach(KeyValueStore.Visitor visitor) {
    recent.forEach(visitor);
    for (DiskRun run : runs) {
      for (EntryCursor entry = run.all(); entry.next(); ) {
        show(entry, visitor);
      }
    }
  }

  /** Visits every entry with its expiry, in no particular order. */
  public void forEachEntry(EntryConsumer consumer) throws IOException {
    for (DiskRun run : runs) {
      for (EntryCursor entry = run.all(); entry.next(); ) {
        consumer.accept(
            entry.bytes, entry.keyStart, entry.keyLength, entry.valueLength, entry.expiry);
      }
    }
    recent.forEachFrom(0, consumer);
  }

  @Override
  public void scan(StateKey from, int prefixLength, KeyValueStore.Scanner scanner) {
    scanPrefixes.note(prefixLength);
    MergedCursors entries = new MergedCursors(runs.size() + 1);
    entries.add(EntryCursor.over(recent, from, prefixLength));
    for (DiskRun run : runs) {
      if (run.filters().mayHoldPrefix(from, prefixLength)) {
        entries.add(run.seek(from));
      }
    }
    for (EntryCursor entry = entries.next();
        entry != null && entry.startsWith(from, prefixLength);
        entry = entries.next()) {
      entry.view(keyView, valueView);
      if (!scanner.visit(keyView, valueView)) {
        return;
      }
    }
  }

  @Override
  public void forEachChange(EntryConsumer consumer) throws IOException {
    recent.forEachChange(consumer);
  }

  @Override
  public long rewrites() {
    return recent.rewrites();
  }

  @Override
  public void settle() {
    recent.settle();
    fetched = null;
    if (budget.isTooLarge(recent.memoryBytes())) {
      spill();
    }
  }

  @Override
  public void rest() {
    dropDeadEntries();
    count();
    if (budget.wantsEntries(counted)) {
      spill();
      count();
    }
    if (!runs.isEmpty() && budget.wantsFilters(counted)) {
      runs.stream()
          .map(DiskRun::filters)
          .max(Comparator.comparingLong(RunFilters::memoryBytes))
          .ifPresent(RunFilters::halve);
      count();
    }
    runs.forEach(DiskRun::rest);
    for (ByteReader view : List.of(keyView, valueView, found)) {
      view.reset(FIRST_KEY.array(), 0, 0);
    }
  }

  @Override
  public boolean needsRest() {
    return !runs.isEmpty() || budget.isShort();
  }

  @Override
  public long size() {
    long size = recent.size();
    for (DiskRun run : runs) {
      size += run.size();
    }
    return size;
  }

  @Override
  public long latestExpiry() {
    return runs.stream().mapToLong(DiskRun::latestExpiry).reduce(recent.latestExpiry(), Math::max);
  }

  @Override
  public long nextExpiry() {
    long least = recent.nextExpiry();
    for (DiskRun run : runs) {
      least = Math.min(least, run.nextExpiry());
    }
    return least;
  }

  @Override
  public long memoryBytes() {
    return counted.heapBytes();
  }

  @Override
  public boolean isIntact() {
    return runs.isEmpty() || runs.stream().allMatch(DiskRun::isIntact);
  }

  @Override
  public void discard() {
    runs.forEach(DiskRun::discard);
    runs.clear();
    budget.replace(counted, HeapBudget.Usage.NONE);
    counted = HeapBudget.Usage.NONE;
    owner.forget(this);
  }

  /** Points {@link #found} at what {@link #fetched} holds for a key, if that is alive on disk. */
  private boolean fetch(byte[] key, int start, int length, int hash) {
    if (runs.isEmpty()) {
      return false;
    } else if (fetched != null && fetched.read(key, start, length, hash, found)) {
      return true;
    }
    long filterHash = BloomFilter.hash(key, start, length);
    for (int place = runs.size() - 1; place >= 0; place--) {
      DiskRun run = runs.get(place);
      DiskRun.Cursor entry =
          run.filters().keys().mayHold(filterHash) ? run.find(key, start, length) : null;
      if (entry != null) {
        remember(place, entry, hash);
        return true;
      }
    }
    return false;
  }

  private void remember(int place, DiskRun.Cursor entry, int hash) {
    if (fetched == null || fetched.memoryBytes() > MOST_FETCHED_BYTES) {
      fetched = new MemoryGroup();
    }
    ByteWriter value = new ByteWriter(2 * Integer.BYTES + Long.BYTES + entry.valueLength);
    value.writeInt(place);
    value.writeInt(entry.entry());
    value.writeLong(entry.expiry);
    value.write(entry.bytes, entry.keyStart + entry.keyLength, entry.valueLength);
    fetched.put(
        entry.bytes,
        entry.keyStart,
        entry.keyLength,
        hash,
        KeyValueStore.NEVER,
        value.array(),
        0,
        value.size());
    found.reset(value.array(), 0, value.size());
  }

  /** Returns the expiry that the key had there. */
  private long removeFromDisk(byte[] key, int start, int length, int hash) {
    if (!fetch(key, start, length, hash)) {
      return ABSENT;
    }
    runs.get(found.readInt()).kill(found.readInt());
    requireNonNull(fetched).remove(key, start, length, hash);
    return found.readLong();
  }

  private void show(EntryCursor entry, KeyValueStore.Visitor visitor) {
    entry.view(keyView, valueView);
    visitor.visit(keyView, valueView);
  }

  /** Moves the recent entries to a run, together with the runs that are small beside them. */
  private void spill() {
    if (recent.size() == 0) {
      return;
    }
    int first = runs.size();
    long newer = recent.size();
    for (int place = runs.size() - 1;
        place >= 0 && newer + runs.get(place).size() < Integer.MAX_VALUE;
        place--) {
      if ((long) MERGE_RATIO * runs.get(place).size() <= newer) {
        first = place;
      }
      newer += runs.get(place).size();
    }
    rewrite(runs.subList(first, runs.size()), recent);
    recent = new MemoryGroup();
  }

  private void dropDeadEntries() {
    for (int place = runs.size() - 1; place >= 0; place--) {
      if (runs.get(place).size() == 0) {
        runs.remove(place).discard();
      } else if (runs.get(place).isMostlyDead()) {
        rewrite(runs.subList(place, place + 1), new MemoryGroup());
      }
    }
  }

  /** Replaces some runs with one that has their living entries, and some more. */
  private void rewrite(List<DiskRun> replaced, MemoryGroup more) {
    MergedCursors entries = new MergedCursors(replaced.size() + 1);
    entries.add(EntryCursor.over(more, FIRST_KEY, 0));
    replaced.forEach(run -> entries.add(run.all()));
    int count = (int) more.size() + replaced.stream().mapToInt(DiskRun::size).sum();
    RunWriter writer =
        new RunWriter(owner.file(), count, budget.blockBytes(), scanPrefixes.usualLength());
    for (EntryCursor entry = entries.next(); entry != null; entry = entries.next()) {
      writer.add(entry);
    }
    DiskRun written = writer.finish();
    replaced.forEach(DiskRun::discard);
    replaced.clear();
    replaced.add(written);
  }

  private void count() {
    long indexBytes = 0;
    long diskBytes = 0;
    for (DiskRun run : runs) {
      indexBytes += run.memoryBytes();
      diskBytes += run.diskBytes();
    }
    HeapBudget.Usage usage = new HeapBudget.Usage(1, recent.memoryBytes(), indexBytes, diskBytes);
    budget.replace(counted, usage);
    counted = usage;
  }
}
