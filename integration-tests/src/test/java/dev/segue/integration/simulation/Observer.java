package dev.segue.integration.simulation;

import static java.util.Objects.requireNonNull;

import dev.segue.api.OutputMode;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Watches a scenario's output as its readers would, and compares it with the model's. */
final class Observer {
  private final Scenario scenario;
  private final SimulatedDisk disk;
  private final Map<String, String> published = new TreeMap<>();
  private final NavigableMap<Long, List<String>> delivered = new TreeMap<>();
  private final List<String> complaints = new ArrayList<>();

  Observer(Scenario scenario, SimulatedDisk disk) {
    this.scenario = scenario;
    this.disk = disk;
  }

  /** Takes a batch as a function would. It may come again, but only as it was. */
  synchronized void deliver(long batchId, List<String> lines) {
    List<String> earlier = delivered.putIfAbsent(batchId, lines);
    if (earlier != null && !earlier.equals(lines)) {
      complaints.add(
          "batch " + batchId + " was delivered as " + earlier + " and again as " + lines);
    }
  }

  /** Looks at the folders. A file that was once visible must stay as it was. */
  synchronized void look() {
    Map<String, String> visible = disk.visibleFiles(Scenario.OUTPUT);
    visible.putAll(disk.visibleFiles(Scenario.REJECTS));
    published.forEach(
        (path, text) -> {
          if (!text.equals(visible.get(path))) {
            throw new AssertionError("the published file " + path + " changed or vanished");
          }
        });
    published.putAll(visible);
  }

  /** Checks that the output and the rejects are the model's, once the query has read everything. */
  synchronized void requireComplete() {
    look();
    if (!complaints.isEmpty()) {
      throw new AssertionError(complaints.get(0));
    }
    Model model = scenario.expected();
    requireSame("output", model.output(), output());
    List<String> reasons = new ArrayList<>(Collections.nCopies(model.lateRows(), "late"));
    reasons.addAll(Collections.nCopies(model.timelessRows(), "noEventTime"));
    reasons.addAll(Collections.nCopies(scenario.malformedLines(), "malformed"));
    requireSame("rejects", reasons, field(Scenario.REJECTS, "reason"));
  }

  private List<String> output() {
    if (scenario.destination() != Scenario.Destination.FUNCTION) {
      return field(Scenario.OUTPUT, "line");
    }
    if (scenario.plan().mode() == OutputMode.COMPLETE && !delivered.isEmpty()) {
      return delivered.lastEntry().getValue();
    }
    return delivered.values().stream().flatMap(List::stream).toList();
  }

  private List<String> field(String folder, String name) {
    return disk.visibleFiles(folder).values().stream()
        .flatMap(String::lines)
        .map(line -> field(name, NodeJson.parse(line)))
        .toList();
  }

  private static String field(String name, Node row) {
    return ((Node.Scalar) requireNonNull(((Node.Entries) row).get(name))).text();
  }

  private static void requireSame(String subject, List<String> expected, List<String> found) {
    List<String> lost = new ArrayList<>(expected);
    List<String> extra = new ArrayList<>();
    for (String line : found) {
      if (!lost.remove(line)) {
        extra.add(line);
      }
    }
    if (!lost.isEmpty() || !extra.isEmpty()) {
      throw new AssertionError(
          "the " + subject + " lacks " + lost + " and should not have " + extra);
    }
  }
}
