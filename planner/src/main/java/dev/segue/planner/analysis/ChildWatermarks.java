package dev.segue.planner.analysis;

import static java.util.Objects.requireNonNullElse;

import dev.segue.job.StreamPlan;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.step.Component;
import dev.segue.spi.step.WatermarkPolicy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Moves a watermark that ends every child of a sequence to after the sequence. */
final class ChildWatermarks {
  private static final String WATERMARK = "watermark";
  private static final String NONE = "";

  private final Set<String> endings = new HashSet<>();
  private final List<Component> watermarks = new ArrayList<>();

  private ChildWatermarks() {}

  /**
   * A sequence with its children's common last watermark as its own first step, if they have one.
   */
  static StreamPlan hoist(
      StreamPlan sequence, List<StreamPlan> children, boolean allowMissingColumns) {
    ChildWatermarks found = new ChildWatermarks();
    List<StreamPlan> trimmed = children.stream().map(found::withoutWatermark).toList();
    if (children.size() == 1 || found.endings.size() > 1 || found.endings.contains(NONE)) {
      return sequence.withInput(new StreamPlan.FollowedBy(children, allowMissingColumns));
    }
    return sequence
        .withInput(new StreamPlan.FollowedBy(trimmed, allowMissingColumns))
        .withSteps(found.watermarks.subList(0, 1))
        .then(sequence.steps());
  }

  /**
   * Takes a stream's last watermark off, and notes how it ended: in which watermark, or in none.
   */
  private StreamPlan withoutWatermark(StreamPlan stream) {
    List<Component> steps = stream.steps();
    if (steps.isEmpty() && stream.input() instanceof StreamPlan.Union union) {
      return stream.withInput(
          union.withMembers(union.members().stream().map(this::withoutWatermark).toList()));
    }
    if (steps.isEmpty() || !steps.get(steps.size() - 1).name().equals(WATERMARK)) {
      endings.add(NONE);
      return stream;
    }
    Component last = steps.get(steps.size() - 1);
    watermarks.add(last);
    endings.add(meaningOf(last.properties()));
    return stream.withSteps(steps.subList(0, steps.size() - 1));
  }

  /** Equal for two watermarks that differ only in spelling. */
  private static String meaningOf(Node watermark) {
    try {
      Node.Entries keys = NodeReader.read(watermark, Node.Entries.class);
      Node column = requireNonNullElse(keys.get("column"), Node.scalar(null));
      return NodeJson.compact(column).toLowerCase(Locale.ROOT)
          + NodeReader.read(keys.without("column"), WatermarkPolicy.class);
    } catch (SegueException e) {
      // The properties hold a variable or a mistake. Compare them as written, and let analysis
      // handle either.
      return NodeJson.compact(watermark);
    }
  }
}
