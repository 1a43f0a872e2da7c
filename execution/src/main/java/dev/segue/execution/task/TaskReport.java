package dev.segue.execution.task;

import dev.segue.checkpoint.record.Dropped;
import dev.segue.planner.graph.NodeId;
import dev.segue.spi.option.Node;
import dev.segue.spi.sink.SinkWriter;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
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
  private final Map<NodeId, EventTimes> eventTimes = new HashMap<>();
  private final Map<NodeId, List<byte[]>> summaries = new HashMap<>();
  private final Map<NodeId, StepReport> steps = new HashMap<>();
  private final Map<String, SinkReport> sinks = new HashMap<>();
  private final List<Serializable> results = new ArrayList<>();
  private long malformedRows;

  /** What was read from one source. */
  public static final class SourceReport implements Serializable {
    private final SortedMap<Integer, Node> results = new TreeMap<>();
    private final Map<String, String> unknownFields = new LinkedHashMap<>();
    private long rows;
    private long overlap;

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

    public void addRows(long more) {
      rows += more;
    }

    public void addOverlap(long more) {
      overlap += more;
    }

    /** Notes what the split at a place returned. */
    public void addResult(int split, Node result) {
      results.put(split, result);
    }

    private void addAll(SourceReport later) {
      results.putAll(later.results);
      later.unknownFields.forEach(unknownFields::putIfAbsent);
      rows += later.rows;
      overlap += later.overlap;
    }
  }

  /** What went to one sink. */
  public static final class SinkReport implements Serializable {
    private final List<Staged> staged = new ArrayList<>();
    private final Map<String, Long> metrics = new TreeMap<>();
    private long rows;

    private record Staged(int task, String name) implements Serializable {}

    /** What its writers returned, in the order of their tasks' numbers. */
    public List<String> staged() {
      return staged.stream()
          .sorted(Comparator.comparingInt(Staged::task))
          .map(Staged::name)
          .toList();
    }

    /** What its writers counted. */
    public Map<String, Long> metrics() {
      return metrics;
    }

    public long rows() {
      return rows;
    }

    public void addRows(long more) {
      rows += more;
    }

    /** Finishes a writer, and notes what it staged. */
    public void addStaged(int task, SinkWriter writer) throws IOException {
      writer.finish().ifPresent(name -> staged.add(new Staged(task, name)));
      addMetrics(writer.metrics());
    }

    private void addMetrics(Map<String, Long> more) {
      more.forEach((name, count) -> metrics.merge(name, count, Long::sum));
    }

    private void addAll(SinkReport later) {
      staged.addAll(later.staged);
      addMetrics(later.metrics);
      rows += later.rows;
    }
  }

  /** The rows that one task wrote to a bucket. */
  public long rowsIn(int bucket) {
    return rowsByBucket.getOrDefault(bucket, 0L);
  }

  public SourceReport source(String name) {
    return sources.computeIfAbsent(name, unused -> new SourceReport());
  }

  public EventTimes eventTimes(NodeId watermark) {
    return eventTimes.computeIfAbsent(watermark, unused -> new EventTimes());
  }

  /** The partial aggregates of an export or an update, in read order. */
  public List<byte[]> summaries(NodeId summary) {
    return summaries.computeIfAbsent(summary, unused -> new ArrayList<>());
  }

  public StepReport step(NodeId id) {
    return steps.computeIfAbsent(id, unused -> new StepReport());
  }

  public SinkReport sink(String output) {
    return sinks.computeIfAbsent(output, unused -> new SinkReport());
  }

  /** What tasks that run outside any batch have found, in order. */
  public List<Serializable> results() {
    return results;
  }

  public void countMalformed() {
    malformedRows++;
  }

  /** The rows that did not go on. */
  public Dropped dropped() {
    return steps.values().stream()
        .map(StepReport::dropped)
        .reduce(new Dropped(0, 0, malformedRows, 0, 0), Dropped::plus);
  }

  /** Adds the report of a later task. Buckets belong to one task, and are left out. */
  public void addAll(TaskReport later) {
    later.sources.forEach((name, other) -> source(name).addAll(other));
    later.steps.forEach((id, other) -> step(id).addAll(other));
    later.sinks.forEach((id, other) -> sink(id).addAll(other));
    later.eventTimes.forEach((id, other) -> eventTimes(id).addAll(other));
    later.summaries.forEach((id, other) -> summaries(id).addAll(other));
    results.addAll(later.results);
    malformedRows += later.malformedRows;
  }

  /** Writes a batch to a bucket, and counts it. */
  public void write(Task.Blocks blocks, int bucket, Batch batch) throws IOException {
    if (batch.size() > 0) {
      rowsByBucket.merge(bucket, (long) batch.size(), Long::sum);
      blocks.write(bucket, batch);
    }
  }
}
