package dev.segue.spark;

import dev.segue.execution.task.WorkerSetup;
import java.io.Serializable;
import java.util.HashSet;
import java.util.Set;

/**
 * Tells executors which query a task belongs to.
 *
 * @param checkpoint is the same for all the query's runs
 * @param retired the sources that have drained
 */
record QueryAssignment(
    String checkpoint, String setupId, Serialized<WorkerSetup> setup, Set<String> retired)
    implements Serializable {
  QueryAssignment retiring(String source) {
    Set<String> all = new HashSet<>(retired);
    all.add(source);
    return new QueryAssignment(checkpoint, setupId, setup, all);
  }
}
