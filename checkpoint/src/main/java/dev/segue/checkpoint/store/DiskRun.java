package dev.segue.checkpoint.store;

import dev.segue.spi.bytes.KeyWords;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.StateKey;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Entries on disk in the order of their keys, numbered from zero. The bytes never change: an entry
 * that is replaced, deleted or evicted only gets a mark on the heap.
 */
final class DiskRun {
  private final ScratchFile file;
  private final int[] pages;
  private final BlockIndex index;
  private final RunFilters filters;
  private final long latestExpiry;

  /** Null if no entry expires. */
  private final @Nullable ExpiryTree due;

  private final BitSet dead = new BitSet();
  private int size;

  /** The least expiry as it was at some size. Entries only die, so it holds while the size does. */
  private long nextExpiry = KeyValueStore.NEVER;

  private int sizeAtNextExpiry;

  /** These keep the blocks that they last read, until the run rests. A scanner may look keys up. */
  private @Nullable Cursor finder;

  private @Nullable Cursor scanner;

  DiskRun(
      ScratchFile file,
      int[] pages,
      BlockIndex index,
      RunFilters filters,
      long[] leastExpiries,
      long latestExpiry) {
    this.file = file;
    this.pages = pages;
    this.index = index;
    this.filters = filters;
    this.latestExpiry = latestExpiry;
    size = written();
    due =
        Arrays.stream(leastExpiries).allMatch(least -> least == KeyValueStore.NEVER)
            ? null
            : new ExpiryTree(index.size());
    for (int block = 0; due != null && block < index.size(); block++) {
      due.include(block, leastExpiries[block]);
    }
  }

  RunFilters filters() {
    return filters;
  }

  /** A cursor that stands on a key, until the next search; null unless the key lives here. */
  @Nullable Cursor find(byte[] key, int start, int length) {
    if (finder == null) {
      finder = new Cursor();
    }
    long head = KeyWords.head(key, start, length);
    finder.enter(index.blockOfKey(key, start, length));
    while (finder.nextInBlock()) {
      int order = finder.compareTo(key, start, length, head);
      if (order >= 0) {
        return order == 0 ? finder : null;
      }
    }
    return null;
  }

  /** A cursor before the least key that is not less than one. There is one scan at a time. */
  EntryCursor seek(StateKey from) {
    if (scanner == null) {
      scanner = new Cursor();
    }
    scanner.seek(from);
    return scanner;
  }

  /** A cursor of its own, before the first entry. */
  EntryCursor all() {
    return new Cursor();
  }

  void kill(int entry) {
    dead.set(entry);
    size--;
  }

  /**
   * Removes the entries that expire at or before a time. It reads only the blocks that have one.
   */
  void evict(long through, @Nullable Consumer<EntryCursor> evicted) {
    if (evicted == null && latestExpiry <= through) {
      dead.set(0, written());
      size = 0;
    } else if (due != null && due.isDue(through)) {
      Cursor cursor = new Cursor();
      due.sweep(through, block -> evictBlock(cursor, block, through, evicted));
    }
  }

  /** How many entries are alive. */
  int size() {
    return size;
  }

  boolean isMostlyDead() {
    return size < written() / 2;
  }

  long latestExpiry() {
    return latestExpiry;
  }

  long nextExpiry() {
    if (due != null && size != sizeAtNextExpiry) {
      Cursor cursor = new Cursor();
      nextExpiry = due.least(block -> evictBlock(cursor, block, Long.MIN_VALUE, null));
      sizeAtNextExpiry = size;
    }
    return nextExpiry;
  }

  long diskBytes() {
    return index.position(index.size());
  }

  long memoryBytes() {
    return index.memoryBytes()
        + filters.memoryBytes()
        + dead.size() / Byte.SIZE
        + (due == null ? 0 : due.memoryBytes());
  }

  boolean isIntact() {
    return file.isOpen();
  }

  void rest() {
    finder = null;
    scanner = null;
  }

  void discard() {
    file.free(pages);
  }

  private int written() {
    return index.firstEntry(index.size());
  }

  private long evictBlock(
      Cursor cursor, int block, long through, @Nullable Consumer<EntryCursor> evicted) {
    long leastLeft = KeyValueStore.NEVER;
    cursor.enter(block);
    while (cursor.nextInBlock()) {
      if (cursor.expiry > through) {
        leastLeft = Math.min(leastLeft, cursor.expiry);
      } else {
        kill(cursor.entry);
        if (evicted != null) {
          evicted.accept(cursor);
        }
      }
    }
    return leastLeft;
  }

  /**
   * Visits living entries. It reads further ahead while the blocks that it needs follow each other.
   */
  final class Cursor extends EntryCursor {
    private final EntryReader reader = new EntryReader();
    private byte[] window = {};
    private long windowStart;
    private int windowBytes;
    private int entry = -1;

    /** Whether a seek has left it on the entry that {@link #next} is to give. */
    private boolean isAhead;

    /** The current entry's number. */
    int entry() {
      return entry;
    }

    @Override
    boolean next() {
      if (isAhead) {
        isAhead = false;
        return true;
      }
      return nextInBlock() || (enterLiving(entry + 1) && nextInBlock());
    }

    private void seek(StateKey from) {
      long head = KeyWords.head(from.array(), from.start(), from.length());
      isAhead = false;
      boolean found =
          enterLiving(
              index.firstEntry(index.blockOfKey(from.array(), from.start(), from.length())));
      while (found && !isAhead) {
        found = next();
        isAhead = found && compareTo(from.array(), from.start(), from.length(), head) >= 0;
      }
    }

    private boolean nextInBlock() {
      while (reader.next()) {
        if (!dead.get(++entry)) {
          reader.show(this);
          return true;
        }
      }
      return false;
    }

    /**
     * Enters the first block with a living entry, from one that starts a block. Dead blocks are not
     * read.
     */
    private boolean enterLiving(int first) {
      int living = dead.nextClearBit(first);
      if (living >= written()) {
        reader.open(window, 0, 0);
        entry = written() - 1;
        return false;
      }
      enter(index.blockOfEntry(living));
      return true;
    }

    private void enter(int block) {
      long start = index.position(block);
      int length = (int) (index.position(block + 1) - start);
      long windowEnd = windowStart + windowBytes;
      if (start < windowStart || start + length > windowEnd) {
        boolean follows = start >= windowStart && start <= windowEnd;
        long ahead = follows ? Math.min(2L * windowBytes, ScratchFile.PAGE_BYTES) : 0;
        windowStart = start;
        windowBytes = (int) Math.max(length, Math.min(ahead, diskBytes() - start));
        if (window.length < windowBytes) {
          window = new byte[windowBytes + windowBytes / 8];
        }
        file.read(pages, start, window, windowBytes);
      }
      reader.open(window, (int) (start - windowStart), length);
      entry = index.firstEntry(block) - 1;
    }
  }
}
