package dev.segue.integration.simulation.graph;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;

/**
 * One batch, as one step of the model sees it.
 *
 * @param late the step's watermark in the batch before: times up to it are late
 * @param closing its watermark now: what ends by then is closed at the end of the batch
 */
record ModelBatch(
    int id, long late, long closing, Map<Edge, List<Event>> rowsByEdge, List<String> rejects) {
  List<Event> rows(Edge input) {
    return requireNonNull(rowsByEdge.get(input));
  }

  /** Sets one row aside, for a reason that the rejects folder gives. */
  void reject(String reason) {
    rejects.add(reason);
  }
}
