package dev.segue.connectors.table.source;

/**
 * A table's state after a commit.
 *
 * @param id what users know it by
 * @param rank grows from commit to commit, and so places one that has expired
 */
public record Version(long id, long rank) {
  /** Before the first commit. */
  public static final Version EMPTY = new Version(-1, -1);
}
