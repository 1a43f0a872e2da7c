package dev.segue.planner.analysis;

import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.StructType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a checkpoint contributes to analysis, so that a drained child's files need not exist.
 *
 * @param sequences by index; may be shorter than the plan's
 */
public record RestoredSchemas(Map<String, SourceMemory> sources, List<SequenceMemory> sequences) {
  public static final RestoredSchemas NOTHING = new RestoredSchemas(Map.of(), List.of());

  /**
   * A source's columns.
   *
   * @param settled whether it has been read, so that they stay whatever its options now say
   */
  public record SourceMemory(SourceColumns columns, String fingerprint, boolean settled) {}

  /**
   * What a sequence keeps of the children that were removed from it.
   *
   * @param columns null unless a child was removed
   * @param ownSteps how many steps its active child had, which tells a plain stream's own from the
   *     job's
   */
  public record SequenceMemory(
      @Nullable StructType columns, Map<String, DataType> exports, int ownSteps) {
    public static final SequenceMemory NONE = new SequenceMemory(null, Map.of(), 0);
  }

  SequenceMemory sequence(int index) {
    return index < sequences.size() ? sequences.get(index) : SequenceMemory.NONE;
  }
}
