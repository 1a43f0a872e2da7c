package dev.segue.integration.simulation;

import dev.segue.integration.simulation.graph.GraphModel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Watches a scenario's outputs as their readers would, and compares them with the model's. */
final class Observer {
  private final Scenario scenario;
  private final SimulatedDisk disk;
  private final Map<String, byte[]> published = new TreeMap<>();
  private final Map<String, Map<Long, List<String>>> delivered = new HashMap<>();
  private final List<String> complaints = new ArrayList<>();

  Observer(Scenario scenario, SimulatedDisk disk) {
    this.scenario = scenario;
    this.disk = disk;
  }

  /** Takes a batch as a function would. It may come again, but only as it was. */
  synchronized void deliver(String output, long batchId, List<String> lines) {
    List<String> earlier = deliveredTo(output).putIfAbsent(batchId, lines);
    if (earlier != null && !earlier.equals(lines)) {
      complaints.add(
          "batch "
              + batchId
              + " of "
              + output
              + " was delivered as "
              + earlier
              + " and again as "
              + lines);
    }
  }

  /** Looks at the folders. A file that was once visible must stay as it was. */
  synchronized void look() {
    Map<String, byte[]> visible = disk.visibleFiles(Scenario.OUTPUTS);
    visible.putAll(disk.visibleFiles(Scenario.REJECTS));
    published.forEach(
        (path, content) -> {
          if (!Arrays.equals(content, visible.get(path))) {
            throw new AssertionError("the published file " + path + " changed or vanished");
          }
        });
    published.putAll(visible);
  }

  /**
   * Checks that the outputs and the rejects are the model's, once the query has read everything.
   */
  synchronized void requireComplete() {
    look();
    if (!complaints.isEmpty()) {
      throw new AssertionError(complaints.get(0));
    }
    GraphModel model = new GraphModel(scenario.graph(), scenario.finishes());
    for (Destination destination : scenario.destinations()) {
      String output = destination.output();
      List<List<String>> batches = model.lines(output);
      if (destination.kind() == Destination.Kind.FUNCTION) {
        requireSameBatches(output, batches);
      } else {
        requireSame(
            output,
            batches.stream().flatMap(List::stream).toList(),
            column(destination.folder(), "line"));
      }
    }
    requireSame("the rejects", model.rejects(), column(Scenario.REJECTS, "reason"));
  }

  /** A function knows its batches, so each row must also come in the right one. */
  private void requireSameBatches(String output, List<List<String>> expected) {
    Map<Long, List<String>> found = deliveredTo(output);
    long count =
        Math.max(expected.size(), found.keySet().stream().mapToLong(id -> id + 1).max().orElse(0));
    for (long id = 0; id < count; id++) {
      requireSame(
          "batch " + id + " of " + output,
          id < expected.size() ? expected.get((int) id) : List.of(),
          found.getOrDefault(id, List.of()));
    }
  }

  private Map<Long, List<String>> deliveredTo(String output) {
    return delivered.computeIfAbsent(output, unused -> new HashMap<>());
  }

  private List<String> column(String folder, String name) {
    List<String> values = new ArrayList<>();
    disk.visibleFiles(folder)
        .forEach((path, content) -> values.addAll(new PublishedFile(path, content).column(name)));
    return values;
  }

  private static void requireSame(String subject, List<String> expected, List<String> found) {
    Map<String, Integer> surplus = new HashMap<>();
    found.forEach(line -> surplus.merge(line, 1, Integer::sum));
    expected.forEach(line -> surplus.merge(line, -1, Integer::sum));
    List<String> lost = new ArrayList<>();
    List<String> extra = new ArrayList<>();
    surplus.forEach(
        (line, count) ->
            (count < 0 ? lost : extra).addAll(Collections.nCopies(Math.abs(count), line)));
    if (!lost.isEmpty() || !extra.isEmpty()) {
      throw new AssertionError(
          subject + " lacks " + sample(lost) + " and should not have " + sample(extra));
    }
  }

  private static String sample(List<String> lines) {
    return lines.size() + " " + lines.stream().sorted().limit(5).toList();
  }
}
