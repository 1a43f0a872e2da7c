package dev.segue.expressions.statistics;

import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** The groups that hold a finished result in place of state. */
final class Snapshots {
  private final DataType type;
  private final Map<Integer, Vector> byGroup = new HashMap<>();

  Snapshots(DataType type) {
    this.type = type;
  }

  /** Gives a group the one value that a function appends. */
  void put(int group, Consumer<VectorBuilder> result) {
    VectorBuilder builder = VectorBuilder.of(type, 1);
    result.accept(builder);
    byGroup.put(group, builder.build());
  }

  /** Some groups' results, given those that follow from their state. */
  Vector replaceIn(Vector plain, int[] groups) {
    if (byGroup.isEmpty()) {
      return plain;
    }
    VectorBuilder results = VectorBuilder.of(type, plain.size());
    for (int i = 0; i < plain.size(); i++) {
      Vector snapshot = byGroup.get(groups[i]);
      results.appendFrom(snapshot == null ? plain : snapshot, snapshot == null ? i : 0);
    }
    return results.build();
  }
}
