package dev.segue.integration.simulation.graph;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs the models of a graph's steps batch by batch, with a watermark on each edge. */
public final class GraphModel {
  private final Graph graph;
  private final Reading reading;
  private final Map<Edge, StepModel> models = new LinkedHashMap<>();
  private final Map<Edge, Long> closedThrough = new HashMap<>();
  private final List<Map<Edge, List<Event>>> batches = new ArrayList<>();
  private final List<String> rejects = new ArrayList<>();

  /** Runs until no batch is due, and then perhaps the batch that closes everything. */
  public GraphModel(Graph graph, boolean finishes) {
    this.graph = graph;
    reading = new Reading(graph.sources());
    for (Edge edge : graph.edges()) {
      models.put(edge, edge.step().model());
      closedThrough.put(edge, StepModel.NO_WATERMARK);
    }
    while (isBatchDue()) {
      runBatch(StepModel.NO_WATERMARK);
    }
    if (finishes) {
      runBatch(StepModel.END);
    }
  }

  /** The lines that each batch gives an output. */
  public List<List<String>> lines(String output) {
    Edge edge = graph.edgeOf(output);
    return batches.stream().map(rows -> rows.get(edge).stream().map(Event::line).toList()).toList();
  }

  /** The reason of each rejected record. */
  public List<String> rejects() {
    return rejects;
  }

  private boolean isBatchDue() {
    boolean isDue = reading.hasBacklog();
    Map<Edge, Long> watermarks = new HashMap<>();
    for (Edge edge : graph.edges()) {
      StepModel model = models.get(edge);
      model.prepare(reading);
      long closing = closing(edge, watermarks);
      isDue |= model.evicts() && closing > closedThrough.get(edge);
      watermarks.put(edge, model.watermarkAfter(closing));
    }
    return isDue;
  }

  private void runBatch(long leastWatermark) {
    reading.nextBatch();
    Map<Edge, List<Event>> rows = new HashMap<>();
    Map<Edge, Long> watermarks = new HashMap<>();
    models.forEach(
        (edge, model) -> {
          long closing = Math.max(leastWatermark, closing(edge, watermarks));
          long late = closedThrough.put(edge, closing);
          rows.put(edge, model.run(new ModelBatch(batches.size(), late, closing, rows, rejects)));
          watermarks.put(edge, model.watermarkAfter(closing));
        });
    batches.add(rows);
  }

  /** A step's watermark is the least of its inputs', and never goes back. */
  private long closing(Edge edge, Map<Edge, Long> watermarks) {
    long least =
        edge.step().inputs().stream()
            .mapToLong(watermarks::get)
            .min()
            .orElse(StepModel.NO_WATERMARK);
    return Math.max(least, closedThrough.get(edge));
  }
}
