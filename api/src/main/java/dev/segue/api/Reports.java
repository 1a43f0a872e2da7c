package dev.segue.api;

import dev.segue.job.run.SequenceStatus;
import dev.segue.job.run.StepStatus;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeWriter;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Converts the engine's progress and status records to the public API's types. */
final class Reports {
  private Reports() {}

  /** Variables by name, with their values as JSON has them. */
  static Map<String, @Nullable Object> variables(Node.Entries variables) {
    Map<String, @Nullable Object> plain = new LinkedHashMap<>();
    variables.entries().forEach((name, node) -> plain.put(name, NodeWriter.toPlain(node)));
    return Collections.unmodifiableMap(plain);
  }

  static SequenceProgress[] sequences(List<SequenceStatus> sequences) {
    return sequences.stream().map(SequenceProgress::new).toArray(SequenceProgress[]::new);
  }

  static List<StepProgress> steps(List<StepStatus> steps) {
    return steps.stream().map(StepProgress::new).toList();
  }

  static String json(Record report) {
    return NodeJson.compact(NodeWriter.write(report));
  }

  static String prettyJson(Record report) {
    return NodeJson.pretty(NodeWriter.write(report));
  }
}
