package dev.segue.checkpoint.store;

import java.util.Arrays;

/**
 * Sorts entries of a {@link MemoryGroup} by their keys: a radix sort by one word of each, and then
 * by the next among those that tie.
 */
final class KeySorter {
  private static final int MOST_INSERTED = 32;
  private static final int RADIX = 256;

  /** Keys that tie beyond this many bytes are compared instead, which bounds the recursion. */
  private static final int DEEPEST = 256;

  private final MemoryGroup group;
  private final int[] entries;
  private final long[] words;
  private final int[] spareEntries;
  private final long[] spareWords;

  /** A sorter for the first so many of some entries. */
  KeySorter(MemoryGroup group, int[] entries, int count) {
    this.group = group;
    this.entries = entries;
    words = new long[count];
    spareEntries = new int[count];
    spareWords = new long[count];
  }

  /** Sorts them in place, and returns each one's first word. */
  long[] sort() {
    sort(0, words.length, 0);
    return words;
  }

  /**
   * Sorts a range whose keys tie before an offset, and leaves it with their words at that offset.
   */
  private void sort(int from, int to, int offset) {
    long differing = 0;
    for (int index = from; index < to; index++) {
      words[index] = group.word(entries[index], offset);
      differing |= words[index] ^ words[from];
    }
    if (to - from <= MOST_INSERTED) {
      insert(from, to);
    } else {
      for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
        if ((differing >>> shift & (RADIX - 1)) != 0) {
          distribute(from, to, shift);
        }
      }
    }
    for (int first = from, end; first < to; first = end) {
      long word = words[first];
      end = first + 1;
      while (end < to && words[end] == word) {
        end++;
      }
      if (end - first > 1) {
        breakTie(first, end, offset + Long.BYTES);
        Arrays.fill(words, first, end, word);
      }
    }
  }

  private void breakTie(int from, int to, int offset) {
    int longer = from;
    while (longer < to && group.keyLength(entries[longer]) <= offset) {
      longer++;
    }
    if (longer < to && offset < DEEPEST) {
      sort(from, to, offset);
      return;
    }
    int[] sorted =
        Arrays.stream(entries, from, to)
            .boxed()
            .sorted(group::compare)
            .mapToInt(entry -> entry)
            .toArray();
    System.arraycopy(sorted, 0, entries, from, sorted.length);
  }

  private void insert(int from, int to) {
    for (int index = from + 1; index < to; index++) {
      int entry = entries[index];
      long word = words[index];
      int place = index;
      for (; place > from && Long.compareUnsigned(words[place - 1], word) > 0; place--) {
        entries[place] = entries[place - 1];
        words[place] = words[place - 1];
      }
      entries[place] = entry;
      words[place] = word;
    }
  }

  /** A stable counting sort by one byte. */
  private void distribute(int from, int to, int shift) {
    int[] next = new int[RADIX + 1];
    for (int index = from; index < to; index++) {
      next[(int) (words[index] >>> shift & (RADIX - 1)) + 1]++;
    }
    next[0] = from;
    for (int digit = 1; digit < RADIX; digit++) {
      next[digit] += next[digit - 1];
    }
    for (int index = from; index < to; index++) {
      int place = next[(int) (words[index] >>> shift & (RADIX - 1))]++;
      spareEntries[place] = entries[index];
      spareWords[place] = words[index];
    }
    System.arraycopy(spareEntries, from, entries, from, to - from);
    System.arraycopy(spareWords, from, words, from, to - from);
  }
}
