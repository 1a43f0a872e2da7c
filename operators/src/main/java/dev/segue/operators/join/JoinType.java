package dev.segue.operators.join;

/** Which rows a join gives. */
public enum JoinType {
  INNER,
  LEFT,
  RIGHT,
  FULL,
  SEMI,
  ANTI;

  /** Whether it gives the rows of a side that match nothing. */
  boolean preserves(Side side) {
    return this == FULL || (side == Side.LEFT ? this == LEFT || this == ANTI : this == RIGHT);
  }

  /** Whether it only asks if a left row has a match, and so gives no column of the right. */
  boolean testsExistence() {
    return this == SEMI || this == ANTI;
  }
}
