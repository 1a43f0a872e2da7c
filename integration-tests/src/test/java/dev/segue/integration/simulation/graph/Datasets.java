package dev.segue.integration.simulation.graph;

import static java.util.Objects.requireNonNull;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.api.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The engine's dataset for each edge. One that is used twice is the same object, and so is shared.
 */
final class Datasets {
  private final Session session;
  private final Map<Edge, Dataset<Row>> known = new HashMap<>();

  Datasets(Session session, List<Edge> edges) {
    this.session = session;
    for (Edge edge : edges) {
      known.put(edge, edge.step().apply(this));
    }
  }

  Session session() {
    return session;
  }

  Dataset<Row> of(Edge edge) {
    return requireNonNull(known.get(edge));
  }
}
