package dev.segue.spark;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** All that one attempt at a task gave: the element of a stage's partition. */
final class TaskOutput implements Serializable {
  private final Serialized<TaskResult> outcome;
  private final Block[] blocks;

  TaskOutput(Serialized<TaskResult> outcome, List<Block> blocks) {
    this.outcome = outcome;
    this.blocks = blocks.toArray(Block[]::new);
  }

  Serialized<TaskResult> outcome() {
    return outcome;
  }

  List<Block> blocks() {
    return List.of(blocks);
  }

  List<Block> blocksOf(int bucket) {
    return new ArrayList<>(blocks().stream().filter(block -> block.bucket() == bucket).toList());
  }
}
