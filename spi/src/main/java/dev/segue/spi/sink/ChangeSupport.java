package dev.segue.spi.sink;

/**
 * Whether a sink takes change streams. One that does finds the key in {@link
 * SinkContext#changeKey}. It gets each key's last change of a batch and no other, so the order of a
 * batch's rows and writers does not matter. {@link dev.segue.spi.vector.Batch#isDelete} tells a
 * delete, which has its key and nulls, and may be of a key that the sink never had.
 */
public enum ChangeSupport {
  /** It is refused them, and the versions of rows that an aggregate in update mode gives too. */
  FINAL_ROWS,
  /** It is refused them. Such an aggregate gives it those versions, as plain rows. */
  NONE,
  /** It takes them, but such an aggregate gives it plain rows too. */
  EVENTS,
  /** It upserts and deletes by the key, also for such an aggregate. */
  UPSERTS,
  /**
   * As {@link #UPSERTS}, and a put may leave values {@link dev.segue.spi.vector.Unchanged}. They
   * are those that the sink held <em>before the batch</em>, under the former key if there is one.
   */
  PATCHES
}
