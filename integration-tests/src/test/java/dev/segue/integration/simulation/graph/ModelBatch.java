package dev.segue.integration.simulation.graph;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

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

  /** The rows that are in time. It sets aside those that are late or have no time. */
  List<Event> inTime(List<Event> events) {
    List<Event> timely = new ArrayList<>();
    for (Event event : events) {
      if (event.time() == null || event.time() <= late) {
        reject(event.time() == null ? "noEventTime" : "late");
      } else {
        timely.add(event);
      }
    }
    return timely;
  }

  /** Takes the rows that the watermark has reached out of a list, in its order. */
  List<Event> takeClosed(List<Event> waiting) {
    Predicate<Event> isClosed = event -> requireNonNull(event.time()) <= closing;
    List<Event> closed = new ArrayList<>(waiting.stream().filter(isClosed).toList());
    waiting.removeIf(isClosed);
    return closed;
  }

  /** Sets one row aside, for a reason that the rejects folder gives. */
  void reject(String reason) {
    rejects.add(reason);
  }
}
