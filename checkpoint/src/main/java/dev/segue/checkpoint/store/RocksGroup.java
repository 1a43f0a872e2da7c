package dev.segue.checkpoint.store;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.LittleEndian;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.WriteBatch;

/**
 * A key group in RocksDB. A batch's changes wait on the heap until they are logged, so an entry
 * that expires in its own batch never reaches the disk.
 *
 * <p>The group owns two ranges of the database. One maps a key to its expiry and value. The other
 * lists expiry and key in order of time, for eviction. A key is either among the changes or in the
 * database, never in both.
 */
final class RocksGroup implements GroupStore {
  private static final int PREFIX_BYTES = Long.BYTES;
  private static final int TIMED_PREFIX_BYTES = PREFIX_BYTES + Long.BYTES;
  private static final byte[] NOTHING = {};
  private static final int WRITES_AT_ONCE = 1 << 13;

  private final RocksDatabase.Handles handles;
  private final long entriesRange;
  private final long expiriesRange;
  private final ByteWriter probe = new ByteWriter(64);
  private final ByteWriter found = new ByteWriter(64);
  private final ByteReader keyView = new ByteReader(NOTHING);
  private final ByteReader valueView = new ByteReader(NOTHING);
  private MemoryGroup changes = new MemoryGroup();
  private @Nullable WriteBatch pending;
  private long stored;
  private long latestStoredExpiry = Long.MIN_VALUE;

  /**
   * No stored entry expires before this. Scans start here, past the deletion marks of earlier ones.
   */
  private long leastExpiry = KeyValueStore.NEVER;

  /** Whether an entry is known to expire just then. */
  private boolean isLeastExpiryExact = true;

  /** Work that RocksDB may refuse. */
  @FunctionalInterface
  private interface Step<T> {
    void apply(T target) throws RocksDBException;
  }

  /** An empty group, under a number that the database has not seen before. */
  RocksGroup(RocksDatabase.Handles handles, long number) {
    this.handles = handles;
    entriesRange = 2 * number;
    expiriesRange = entriesRange + 1;
  }

  @Override
  public boolean add(byte[] key, int start, int length, int hash, long expiry) {
    return !changes.contains(key, start, length, hash)
        && !fetch(key, start, length)
        && changes.add(key, start, length, hash, expiry);
  }

  @Override
  public boolean read(byte[] key, int start, int length, int hash, ByteReader value) {
    if (changes.read(key, start, length, hash, value)) {
      return true;
    }
    boolean isStored = fetch(key, start, length);
    if (isStored) {
      value.reset(found.array(), Long.BYTES, found.size() - Long.BYTES);
    }
    return isStored;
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
    long storedExpiry =
        changes.contains(key, start, length, hash) ? ABSENT : unstore(key, start, length);
    return Math.max(
        storedExpiry,
        changes.put(key, start, length, hash, expiry, value, valueStart, valueLength));
  }

  @Override
  public void remove(byte[] key, int start, int length, int hash) {
    if (changes.contains(key, start, length, hash)) {
      changes.remove(key, start, length, hash);
      flush();
    } else if (unstore(key, start, length) != ABSENT) {
      flush();
    }
  }

  @Override
  public void evict(long through, KeyValueStore.@Nullable Visitor evicted) {
    flush();
    changes.evict(through, evicted);
    if (leastExpiry > through) {
      return;
    }
    scan(
        timedKey(leastExpiry, NOTHING, 0, 0),
        timedKey(through + 1, NOTHING, 0, 0),
        cursor -> {
          byte[] timed = cursor.key();
          int length = timed.length - TIMED_PREFIX_BYTES;
          if (evicted != null && fetch(timed, TIMED_PREFIX_BYTES, length)) {
            keyView.reset(timed, TIMED_PREFIX_BYTES, length);
            valueView.reset(found.array(), Long.BYTES, found.size() - Long.BYTES);
            evicted.visit(keyView, valueView);
          }
          batch().delete(timed);
          batch().delete(entryKey(timed, TIMED_PREFIX_BYTES, length));
          stored--;
        });
    flush();
    leastExpiry = stored == 0 ? KeyValueStore.NEVER : through + 1;
    isLeastExpiryExact = stored == 0;
  }

  @Override
  public void forEach(KeyValueStore.Visitor visitor) {
    flush();
    changes.forEach(visitor);
    if (stored > 0) {
      scan(
          rangeStart(entriesRange),
          rangeStart(expiriesRange),
          cursor -> {
            view(cursor);
            visitor.visit(keyView, valueView);
          });
    }
  }

  @Override
  public void scan(StateKey from, int prefixLength, KeyValueStore.Scanner scanner) {
    if (stored == 0) {
      changes.scan(from, prefixLength, scanner);
      return;
    }
    flush();
    try (Slice bound = new Slice(after(entryKey(from.array(), from.start(), prefixLength)));
        ReadOptions options = new ReadOptions();
        RocksIterator cursor =
            handles.database().newIterator(options.setIterateUpperBound(bound))) {
      cursor.seek(entryKey(from.array(), from.start(), from.length()));
      changes.seek(from);
      boolean hasChange = changes.advance(from, prefixLength);
      boolean goesOn = true;
      while (goesOn && (hasChange || cursor.isValid())) {
        if (hasChange && (!cursor.isValid() || isBefore(changes.key(), cursor.key()))) {
          goesOn = scanner.visit(changes.key(), changes.value());
          hasChange = changes.advance(from, prefixLength);
        } else {
          view(cursor);
          goesOn = scanner.visit(keyView, valueView);
          cursor.next();
        }
      }
      cursor.status();
    } catch (RocksDBException e) {
      throw handles.failure(e);
    }
  }

  @Override
  public void forEachChange(EntryConsumer consumer) throws IOException {
    changes.forEachChange(consumer);
  }

  @Override
  public long rewrites() {
    return changes.rewrites();
  }

  @Override
  public void settle() {
    if (changes.size() > 0) {
      try {
        changes.forEachChange(this::store);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      changes = new MemoryGroup();
    }
    flush();
  }

  @Override
  public long size() {
    return stored + changes.size();
  }

  @Override
  public long latestExpiry() {
    return Math.max(latestStoredExpiry, changes.latestExpiry());
  }

  @Override
  public long nextExpiry() {
    if (!isLeastExpiryExact) {
      try (Slice bound = new Slice(rangeStart(expiriesRange + 1));
          ReadOptions options = new ReadOptions();
          RocksIterator cursor =
              handles.database().newIterator(options.setIterateUpperBound(bound))) {
        cursor.seek(timedKey(leastExpiry, NOTHING, 0, 0));
        leastExpiry =
            cursor.isValid()
                ? ByteBuffer.wrap(cursor.key()).getLong(PREFIX_BYTES) ^ Long.MIN_VALUE
                : KeyValueStore.NEVER;
        cursor.status();
      } catch (RocksDBException e) {
        throw handles.failure(e);
      }
      isLeastExpiryExact = true;
    }
    return leastExpiry;
  }

  @Override
  public long memoryBytes() {
    return changes.memoryBytes();
  }

  @Override
  public void discard() {
    try {
      batch().deleteRange(rangeStart(entriesRange), rangeStart(expiriesRange + 1));
      flush();
    } catch (RocksDBException e) {
      throw handles.failure(e);
    }
  }

  /** Reads a stored entry's expiry and value into {@link #found}. */
  private boolean fetch(byte[] key, int start, int length) {
    if (stored == 0) {
      return false;
    }
    spellEntryKey(key, start, length);
    found.resize(0);
    try {
      while (true) {
        byte[] target = found.array();
        int size = handles.database().get(probe.array(), 0, probe.size(), target, 0, target.length);
        if (size == RocksDB.NOT_FOUND) {
          return false;
        }
        if (size <= target.length) {
          found.resize(size);
          return true;
        }
        found.reserve(size);
      }
    } catch (RocksDBException e) {
      throw handles.failure(e);
    }
  }

  private void store(byte[] bytes, int keyStart, int keyLength, int valueLength, long expiry) {
    byte[] value = new byte[Long.BYTES + valueLength];
    LittleEndian.writeLong(value, 0, expiry);
    System.arraycopy(bytes, keyStart + keyLength, value, Long.BYTES, valueLength);
    try {
      batch().put(entryKey(bytes, keyStart, keyLength), value);
      if (expiry != KeyValueStore.NEVER) {
        batch().put(timedKey(expiry, bytes, keyStart, keyLength), NOTHING);
      }
    } catch (RocksDBException e) {
      throw handles.failure(e);
    }
    stored++;
    leastExpiry = Math.min(leastExpiry, expiry);
    latestStoredExpiry = Math.max(latestStoredExpiry, expiry);
  }

  /** Deletes a key from the database, and returns the expiry that it had there. */
  private long unstore(byte[] key, int start, int length) {
    if (!fetch(key, start, length)) {
      return ABSENT;
    }
    long expiry = LittleEndian.readLong(found.array(), 0);
    try {
      batch().delete(entryKey(key, start, length));
      if (expiry != KeyValueStore.NEVER) {
        batch().delete(timedKey(expiry, key, start, length));
      }
    } catch (RocksDBException e) {
      throw handles.failure(e);
    }
    stored--;
    isLeastExpiryExact &= expiry == KeyValueStore.NEVER || expiry > leastExpiry;
    return expiry;
  }

  private void scan(byte[] from, byte[] to, Step<RocksIterator> step) {
    try (Slice bound = new Slice(to);
        ReadOptions options = new ReadOptions();
        RocksIterator cursor =
            handles.database().newIterator(options.setIterateUpperBound(bound))) {
      for (cursor.seek(from); cursor.isValid(); cursor.next()) {
        step.apply(cursor);
      }
      cursor.status();
    } catch (RocksDBException e) {
      throw handles.failure(e);
    }
  }

  private void view(RocksIterator cursor) {
    byte[] key = cursor.key();
    byte[] value = cursor.value();
    keyView.reset(key, PREFIX_BYTES, key.length - PREFIX_BYTES);
    valueView.reset(value, Long.BYTES, value.length - Long.BYTES);
  }

  private static boolean isBefore(ByteReader key, byte[] entryKey) {
    return Arrays.compareUnsigned(
            key.array(),
            key.position(),
            key.position() + key.remaining(),
            entryKey,
            PREFIX_BYTES,
            entryKey.length)
        < 0;
  }

  /** The least key that is greater than all those with a prefix. */
  private static byte[] after(byte[] prefix) {
    int last = prefix.length - 1;
    while (prefix[last] == (byte) 0xff) {
      last--;
    }
    byte[] bound = Arrays.copyOf(prefix, last + 1);
    bound[last]++;
    return bound;
  }

  private WriteBatch batch() {
    if (pending != null && pending.count() >= WRITES_AT_ONCE) {
      flush();
    }
    if (pending == null) {
      pending = new WriteBatch();
    }
    return pending;
  }

  private void flush() {
    if (pending != null) {
      try (WriteBatch writes = pending) {
        pending = null;
        handles.database().write(handles.writeOptions(), writes);
      } catch (RocksDBException e) {
        throw handles.failure(e);
      }
    }
  }

  private byte[] entryKey(byte[] key, int start, int length) {
    spellEntryKey(key, start, length);
    return probe.toByteArray();
  }

  private void spellEntryKey(byte[] key, int start, int length) {
    probe.resize(0);
    probe.writeLong(Long.reverseBytes(entriesRange));
    probe.write(key, start, length);
  }

  /** With its sign flipped and its high byte first, a time sorts as bytes do. */
  private byte[] timedKey(long expiry, byte[] key, int start, int length) {
    return ByteBuffer.allocate(TIMED_PREFIX_BYTES + length)
        .putLong(expiriesRange)
        .putLong(expiry ^ Long.MIN_VALUE)
        .put(key, start, length)
        .array();
  }

  private static byte[] rangeStart(long range) {
    return ByteBuffer.allocate(PREFIX_BYTES).putLong(range).array();
  }
}
