package dev.segue.checkpoint.record;

/** Counts the rows that were dropped, by reason. */
public record Dropped(long late, long duplicates, long malformed, long noEventTime, long failed) {
  public static final Dropped NONE = new Dropped(0, 0, 0, 0, 0);

  public Dropped plus(Dropped more) {
    return new Dropped(
        late + more.late,
        duplicates + more.duplicates,
        malformed + more.malformed,
        noEventTime + more.noEventTime,
        failed + more.failed);
  }
}
