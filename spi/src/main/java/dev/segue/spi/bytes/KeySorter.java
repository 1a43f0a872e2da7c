package dev.segue.spi.bytes;

import java.util.Arrays;

/**
 * Sorts entries by their keys. It is a stable radix sort by one word of each, and then by the next
 * among those that tie.
 */
public final class KeySorter {
  private static final int MOST_INSERTED = 24;
  private static final int WIDEST_DIGIT_BITS = 11;

  /** Keys that tie beyond this many bytes are compared instead, which bounds the recursion. */
  private static final int DEEPEST = 256;

  private final Keys keys;
  private final int[] entries;
  private final long[] words;
  private final int[] spareEntries;
  private final long[] spareWords;

  /** Where the entries' keys lie. */
  public interface Keys {
    byte[] array(int entry);

    int start(int entry);

    int keyLength(int entry);
  }

  private KeySorter(Keys keys, int[] entries, int count) {
    this.keys = keys;
    this.entries = entries;
    words = new long[count];
    spareEntries = new int[count];
    spareWords = new long[count];
  }

  /**
   * Sorts the first so many of some entries in place, and returns each one's {@link KeyWords#head}.
   */
  public static long[] sort(Keys keys, int[] entries, int count) {
    KeySorter sorter = new KeySorter(keys, entries, count);
    sorter.sort(0, count, 0);
    return sorter.words;
  }

  /**
   * Sorts a range whose keys tie before an offset, and leaves it with their words at that offset.
   */
  private void sort(int from, int to, int offset) {
    if (!readWords(from, to, offset)) {
      sortByWords(from, to);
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

  /** Reads a range's words at an offset, and returns whether they are in order. */
  private boolean readWords(int from, int to, int offset) {
    boolean isSorted = true;
    for (int index = from; index < to; index++) {
      int entry = entries[index];
      words[index] =
          KeyWords.head(
              keys.array(entry), keys.start(entry) + offset, keys.keyLength(entry) - offset);

      isSorted &= index == from || Long.compareUnsigned(words[index - 1], words[index]) <= 0;
    }
    return isSorted;
  }

  /** Splits a range by the highest bits in which its words differ, and then sorts each part. */
  private void sortByWords(int from, int to) {
    if (to - from <= MOST_INSERTED) {
      insert(from, to);
      return;
    }
    long differing = 0;
    for (int index = from; index < to; index++) {
      differing |= words[index] ^ words[from];
    }
    if (differing == 0) {
      return;
    }
    int bits = Math.min(WIDEST_DIGIT_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(to - from));
    int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(differing) - bits);
    int start = from;
    for (int end : distribute(from, to, shift, (1 << bits) - 1)) {
      if (end - start > 1) {
        sortByWords(start, end);
      }
      start = end;
    }
  }

  private void breakTie(int from, int to, int offset) {
    int shortest = Integer.MAX_VALUE;
    int longest = 0;
    for (int index = from; index < to; index++) {
      shortest = Math.min(shortest, keys.keyLength(entries[index]));
      longest = Math.max(longest, keys.keyLength(entries[index]));
    }
    if (longest <= offset && shortest == longest) {
      return;
    } else if (longest > offset && offset < DEEPEST) {
      sort(from, to, offset);
      return;
    }
    int[] sorted =
        Arrays.stream(entries, from, to)
            .boxed()
            .sorted(this::compare)
            .mapToInt(entry -> entry)
            .toArray();
    System.arraycopy(sorted, 0, entries, from, sorted.length);
  }

  private int compare(int entry, int other) {
    return KeyWords.compare(
        keys.array(entry),
        keys.start(entry),
        keys.keyLength(entry),
        keys.array(other),
        keys.start(other),
        keys.keyLength(other));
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

  /** A stable counting sort by one digit. It returns where the entries of each value end. */
  private int[] distribute(int from, int to, int shift, int mask) {
    int[] next = new int[mask + 1];
    for (int index = from; index < to; index++) {
      next[(int) (words[index] >>> shift) & mask]++;
    }
    for (int digit = 0, start = from; digit <= mask; digit++) {
      int count = next[digit];
      next[digit] = start;
      start += count;
    }
    for (int index = from; index < to; index++) {
      int place = next[(int) (words[index] >>> shift) & mask]++;
      spareEntries[place] = entries[index];
      spareWords[place] = words[index];
    }
    System.arraycopy(spareEntries, from, entries, from, to - from);
    System.arraycopy(spareWords, from, words, from, to - from);
    return next;
  }
}
