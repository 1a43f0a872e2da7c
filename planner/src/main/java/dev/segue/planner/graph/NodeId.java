package dev.segue.planner.graph;

import java.io.Serializable;

/** Tells a plan's nodes apart. It holds for one analysis, so the checkpoint never keeps one. */
public record NodeId(int value) implements Serializable {
  /** Hands out the ids of one plan. */
  public static final class Allocator {
    private int next;

    public NodeId next() {
      return new NodeId(next++);
    }
  }
}
