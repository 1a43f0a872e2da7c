package dev.segue.formats.json;

import dev.segue.formats.text.WordSearch;
import dev.segue.spi.bytes.LittleEndian;
import org.jspecify.annotations.Nullable;

/**
 * The gaps that one object of a schema has met, by a hash that takes no branch to compute. A slot
 * remembers only its latest.
 */
final class KeyGaps {
  private static final int SLOT_BITS = 9;
  private static final long SCRAMBLE = 0x9e37_79b9_7f4a_7c15L;

  private final @Nullable KeyGap[] slots = new KeyGap[1 << SLOT_BITS];

  /** Passes the gap at a scanner's position, if it is known. */
  @Nullable KeyGap pass(JsonScanner in, boolean isFirst) {
    if (!KeyGap.fits(in.bytes, in.position)) {
      return null;
    }
    KeyGap gap = slots[slotOf(in.bytes, in.position, isFirst)];
    return gap != null && gap.pass(in) ? gap : null;
  }

  /**
   * Remembers the gap that a scanner has passed, unless it is long. One with a line break is left
   * to the scanner, which must note it.
   */
  @Nullable KeyGap add(JsonKey key, JsonScanner in, int start, boolean isFirst) {
    in.peek();
    int length = in.position - start;
    if (length > KeyGap.LONGEST || in.multiline || !KeyGap.fits(in.bytes, start)) {
      return null;
    }
    KeyGap gap = new KeyGap(key, in.bytes, start, length);
    slots[slotOf(in.bytes, start, isFirst)] = gap;
    return gap;
  }

  /**
   * Hashes two words, as far as the colon. An object's first gap has its opening brace, so it never
   * shares a slot with a later one.
   */
  private static int slotOf(byte[] bytes, int position, boolean isFirst) {
    long head = LittleEndian.readLong(bytes, position);
    long tail = LittleEndian.readLong(bytes, position + Long.BYTES);
    long inHead = WordSearch.equalTo(head, ':');
    long inTail = WordSearch.equalTo(tail, ':');
    long tailCounts = ((inHead - 1) & ~inHead) >> (Long.SIZE - 1);
    long name =
        (head & (inHead ^ (inHead - 1))) + 31 * (tail & (inTail ^ (inTail - 1)) & tailCounts);
    return ((int) (name * SCRAMBLE >>> (Long.SIZE - SLOT_BITS)) & ~1) | (isFirst ? 1 : 0);
  }
}
