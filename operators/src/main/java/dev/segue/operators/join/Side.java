package dev.segue.operators.join;

/** An input of a join. The ordinal is its number among the step's inputs. */
public enum Side {
  LEFT,
  RIGHT;

  Side other() {
    return this == LEFT ? RIGHT : LEFT;
  }

  int input() {
    return this == LEFT ? 0 : 1;
  }

  @Override
  public String toString() {
    return this == LEFT ? "left" : "right";
  }
}
