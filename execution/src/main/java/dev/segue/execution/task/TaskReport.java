package dev.segue.execution.task;

import dev.segue.checkpoint.state.StateUpdate;
import dev.segue.model.connector.EventTime;
import dev.segue.model.tree.Node;
import dev.segue.model.vector.Batch;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The small results of a task, or of several in read order. Rows never travel in it. */
public final class TaskReport implements Serializable {
  private final Map<Integer, Long> rowsByBucket = new HashMap<>();
  private final Map<String, SourceReport> sources = new HashMap<>();
  private final Map<String, EventTimes> eventTimes = new HashMap<>();
  private final Map<String, List<byte[]>> summaries = new HashMap<>();
  private final Map<Integer, StateReport> states = new HashMap<>();
  private final List<EventTime.Survey> surveys = new ArrayList<>();
  private final Map<String, Long> sinkMetrics = new TreeMap<>();
  private final List<String> staged = new ArrayList<>();
  private final List<String> stagedRejects = new ArrayList<>();
  final List<Serializable> reductions = new ArrayList<>();
  long malformedRows;
  long writtenRows;

  /** What was read from one source. */
  public static final class SourceReport implements Serializable {
    final SortedMap<Integer, Node> results = new TreeMap<>();
    final Map<String, String> unknownFields = new LinkedHashMap<>();
    long rows;
    long overlap;

    /** What each split returned, in order. */
    public List<Node> results() {
      return List.copyOf(results.values());
    }

    /** Fields outside the schema, each with a place where it stood. */
    public Map<String, String> unknownFields() {
      return unknownFields;
    }

    public long rows() {
      return rows;
    }

    /** How many of the rows the history before it has too. */
    public long overlap() {
      return overlap;
    }
  }

  /** What one stateful step did. */
  public static final class StateReport implements Serializable {
    final List<StateUpdate.Result> results = new ArrayList<>();
    long late;
    long duplicates;

    public List<StateUpdate.Result> results() {
      return results;
    }

    public long late() {
      return late;
    }

    public long duplicates() {
      return duplicates;
    }
  }

  /** The rows that one task wrote to a bucket. */
  public long rowsIn(int bucket) {
    return rowsByBucket.getOrDefault(bucket, 0L);
  }

  public SourceReport source(String name) {
    return sources.computeIfAbsent(name, unused -> new SourceReport());
  }

  public EventTimes eventTimes(String watermark) {
    return eventTimes.computeIfAbsent(watermark, unused -> new EventTimes());
  }

  /** The partial aggregates of an export or an update, in read order. */
  public List<byte[]> summaries(String key) {
    return summaries.computeIfAbsent(key, unused -> new ArrayList<>());
  }

  public StateReport state(int rank) {
    return states.computeIfAbsent(rank, unused -> new StateReport());
  }

  public List<EventTime.Survey> surveys() {
    return surveys;
  }

  public List<String> staged() {
    return staged;
  }

  public List<String> stagedRejects() {
    return stagedRejects;
  }

  public long malformedRows() {
    return malformedRows;
  }

  /** What a staging sink's writers counted. */
  public Map<String, Long> sinkMetrics() {
    return sinkMetrics;
  }

  /** The rows that went to a staging sink. */
  public long writtenRows() {
    return writtenRows;
  }

  /** Adds the report of a later task. Buckets belong to one task, and are left out. */
  public void addAll(TaskReport later) {
    later.sources.forEach(
        (name, other) -> {
          SourceReport source = source(name);
          source.results.putAll(other.results);
          other.unknownFields.forEach(source.unknownFields::putIfAbsent);
          source.rows += other.rows;
          source.overlap += other.overlap;
        });
    later.states.forEach(
        (rank, other) -> {
          StateReport state = state(rank);
          state.results.addAll(other.results);
          state.late += other.late;
          state.duplicates += other.duplicates;
        });
    later.eventTimes.forEach((key, other) -> eventTimes(key).addAll(other));
    later.summaries.forEach((key, other) -> summaries(key).addAll(other));
    later.sinkMetrics.forEach((name, count) -> sinkMetrics.merge(name, count, Long::sum));
    surveys.addAll(later.surveys);
    staged.addAll(later.staged);
    stagedRejects.addAll(later.stagedRejects);
    malformedRows += later.malformedRows;
    writtenRows += later.writtenRows;
  }

  /** Writes a batch to a bucket, and counts it. */
  void write(Task.Blocks blocks, int bucket, Batch batch) throws IOException {
    if (batch.size() > 0) {
      rowsByBucket.merge(bucket, (long) batch.size(), Long::sum);
      blocks.write(bucket, batch);
    }
  }
}
