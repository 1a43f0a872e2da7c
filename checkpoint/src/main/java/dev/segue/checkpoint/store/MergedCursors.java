package dev.segue.checkpoint.store;

import org.jspecify.annotations.Nullable;

/** Takes entries from several cursors, which share no key, in the order of their keys. */
final class MergedCursors {
  /** The cursors that stand on an entry, the least last. */
  private final EntryCursor[] cursors;

  private int size;
  private boolean hasStarted;

  MergedCursors(int most) {
    cursors = new EntryCursor[most];
  }

  /** Adds a cursor that stands before its first entry. */
  void add(EntryCursor cursor) {
    if (cursor.next()) {
      int place = size++;
      for (; place > 0 && cursors[place - 1].compareTo(cursor) < 0; place--) {
        cursors[place] = cursors[place - 1];
      }
      cursors[place] = cursor;
    }
  }

  /** The cursor that stands on the next entry; null at the end. */
  @Nullable EntryCursor next() {
    if (hasStarted) {
      add(cursors[--size]);
    }
    hasStarted = size > 0;
    return hasStarted ? cursors[size - 1] : null;
  }
}
