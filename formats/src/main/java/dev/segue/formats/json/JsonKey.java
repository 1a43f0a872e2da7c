package dev.segue.formats.json;

import dev.segue.formats.text.WordSearch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A field name as the input spells it, with the reader for its value. */
final class JsonKey {
  private static final int REPEATS_OF_USUAL_GAP = 16;
  private static final int MISSES_PER_LESSON = 16;

  /** Reads the value, or is null if the value is skipped. */
  final @Nullable JsonValueReader reader;

  /** Whether this is the schema's own spelling, which wins over one in other letter case. */
  final boolean exact;

  /** Whether it names a field of the schema, used or not. */
  final boolean known;

  /** The gap that is likely to follow its value, or null if there is no telling. */
  @Nullable KeyGap usualGap;

  private final byte[] token;
  private final long head;
  private final long tail;
  private @Nullable KeyGap lastGap;
  private int repeats;
  private int misses;

  /** The token is the input from the name's opening quote to its closing one. */
  JsonKey(byte[] token, @Nullable JsonValueReader reader, boolean known, boolean exact) {
    this.token = token;
    this.reader = reader;
    this.known = known;
    this.exact = exact;
    head = WordSearch.head(token, 0, token.length);
    tail = tail(token, 0, token.length);
  }

  int length() {
    return token.length;
  }

  /** A token's last eight bytes, which overlap the first if it is short. */
  static long tail(byte[] bytes, int start, int end) {
    return WordSearch.head(bytes, Math.max(start, end - Long.BYTES), end);
  }

  boolean isSpelled(long otherHead, long otherTail, byte[] bytes, int start, int end) {
    return head == otherHead
        && tail == otherTail
        && token.length == end - start
        && (token.length <= 2 * Long.BYTES
            || Arrays.equals(bytes, start, end, token, 0, token.length));
  }

  /** Hears of a known gap other than the usual one. */
  void wasFollowedBy(KeyGap gap) {
    repeats = gap == lastGap ? repeats + 1 : 0;
    lastGap = gap;
    usualGap = repeats < REPEATS_OF_USUAL_GAP ? null : gap;
  }

  /**
   * Hears of an unknown gap, and says whether to learn it. That is only now and then: if gaps keep
   * displacing each other, learning costs more than it saves.
   */
  boolean learnsAfterMiss() {
    return misses++ % MISSES_PER_LESSON == 0;
  }
}
