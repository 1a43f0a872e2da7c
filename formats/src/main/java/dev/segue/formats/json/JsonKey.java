package dev.segue.formats.json;

import dev.segue.spi.bytes.LittleEndian;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A field name as the input spells it, with the reader for its value and the key that followed it
 * last time.
 */
final class JsonKey {
  private static final int LONGEST_GAP = 3 * Long.BYTES;
  private static final int MISSES_PER_LESSON = 16;

  /** Reads the value, or is null if the value is skipped. */
  final @Nullable JsonValueReader reader;

  /** Whether this is the schema's own spelling, which wins over one in other letter case. */
  final boolean exact;

  /** Whether it names a field of the schema, used or not. */
  final boolean known;

  @Nullable JsonKey successor;

  private final byte[] token;
  private final long head;
  private final long tail;
  private int misses;

  // The gap between this key's value and its successor's, such as `, "amount": `.
  private int gapLength = Integer.MAX_VALUE;
  private long firstWord;
  private long firstMask;
  private long secondWord;
  private long secondMask;
  private long thirdWord;
  private long thirdMask;

  /** The token is the input from the name's opening quote to its closing one. */
  JsonKey(byte[] token, @Nullable JsonValueReader reader, boolean known, boolean exact) {
    this.token = token;
    this.reader = reader;
    this.known = known;
    this.exact = exact;
    head = head(token, 0, token.length);
    tail = tail(token, 0, token.length);
  }

  int length() {
    return token.length;
  }

  /** A token's first eight bytes, padded with zeros. */
  static long head(byte[] bytes, int start, int end) {
    return word(bytes, start) & mask(end - start);
  }

  /** A token's last eight bytes, which overlap the first if it is short. */
  static long tail(byte[] bytes, int start, int end) {
    return head(bytes, Math.max(start, end - Long.BYTES), end);
  }

  boolean isSpelled(long otherHead, long otherTail, byte[] bytes, int start, int end) {
    return head == otherHead
        && tail == otherTail
        && token.length == end - start
        && (token.length <= 2 * Long.BYTES
            || Arrays.equals(bytes, start, end, token, 0, token.length));
  }

  /**
   * Remembers the gap that a scanner has just passed. One with a line break is left to the scanner,
   * which must note it.
   */
  void expect(JsonKey next, JsonScanner in, int gapStart) {
    // Learn the key order only now and then: if it keeps changing, learning costs more than it
    // saves.
    if (misses++ % MISSES_PER_LESSON != 0) {
      return;
    }
    in.peek();
    int length = in.position - gapStart;
    if (length > LONGEST_GAP || in.multiline) {
      return;
    }
    successor = next;
    gapLength = length;
    firstMask = mask(length);
    secondMask = mask(length - Long.BYTES);
    thirdMask = mask(length - 2 * Long.BYTES);
    firstWord = word(in.bytes, gapStart);
    secondWord = word(in.bytes, gapStart + Long.BYTES);
    thirdWord = word(in.bytes, gapStart + 2 * Long.BYTES);
  }

  /** Passes the remembered gap, if the input has it next. */
  boolean passToSuccessor(JsonScanner in) {
    byte[] bytes = in.bytes;
    int position = in.position;
    if (gapLength > in.end - position
        || (((word(bytes, position) ^ firstWord) & firstMask)
                | ((word(bytes, position + Long.BYTES) ^ secondWord) & secondMask))
            != 0
        || (thirdMask != 0
            && ((word(bytes, position + 2 * Long.BYTES) ^ thirdWord) & thirdMask) != 0)) {
      return false;
    }
    in.position = position + gapLength;
    return true;
  }

  /** Eight bytes, or as many as the array has left. */
  private static long word(byte[] bytes, int position) {
    int last = bytes.length - Long.BYTES;
    if (position <= last) {
      return LittleEndian.readLong(bytes, position);
    }
    long word = 0;
    for (int i = bytes.length - 1; i >= position; i--) {
      word = (word << Byte.SIZE) | (bytes[i] & 0xff);
    }
    return word;
  }

  private static long mask(int count) {
    // Shift twice, since Java treats a shift by 64 as a shift by 0.
    int half = Byte.SIZE / 2 * Math.max(0, Math.min(count, Long.BYTES));
    return ~(-1L << half << half);
  }
}
