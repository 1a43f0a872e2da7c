package dev.segue.planner.context;

import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.step.StreamType;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that a step is planned with, besides its properties.
 *
 * @param everyVersion whether what takes its changes needs all of a key's
 * @param unused the output columns that nothing reads
 * @param unusedFields by output column, the fields of a struct that nothing reads
 * @param stored the layout of the state that the checkpoint holds for it
 */
public record StepRequest(
    String name,
    List<StreamType> inputs,
    OutputMode mode,
    boolean everyVersion,
    BitSet unused,
    Map<Integer, Set<String>> unusedFields,
    @Nullable StateLayout stored)
    implements Serializable {
  /** A step whose columns are all used, and which has no stored state. */
  public StepRequest(String name, List<StreamType> inputs, OutputMode mode) {
    this(name, inputs, mode, false, new BitSet(), Map.of(), null);
  }

  public StepRequest withUnused(BitSet columns, Map<Integer, Set<String>> fields) {
    return new StepRequest(name, inputs, mode, everyVersion, columns, fields, stored);
  }

  public StepRequest withStored(@Nullable StateLayout layout) {
    return new StepRequest(name, inputs, mode, everyVersion, unused, unusedFields, layout);
  }

  /** This request for a step over other inputs, for changes of which every version is needed. */
  public StepRequest forEveryVersion(String step, List<StreamType> replaced) {
    return new StepRequest(step, replaced, mode, true, unused, unusedFields, stored);
  }
}
