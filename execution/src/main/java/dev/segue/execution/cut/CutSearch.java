package dev.segue.execution.cut;

import dev.segue.execution.task.SourceExpression;
import dev.segue.planner.binding.Rewritten;
import dev.segue.planner.graph.Substitution;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.source.Follower;
import dev.segue.spi.source.Follower.Extent;
import dev.segue.spi.source.Follower.Range;
import dev.segue.spi.source.HistoryEnd;
import dev.segue.spi.source.Replayable;
import dev.segue.spi.source.Split;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first record of each partition that a history lacks. Each round reads samples of the
 * partitions, and looks them all up in one pruned scan of the history. Tasks do both, and no row
 * enters the query.
 */
public final class CutSearch {
  /** So many partitions are searched together, which bounds the memory for samples. */
  private static final int PARTITIONS_AT_ONCE = 32;

  /** The probes that look for holes, shared among the partitions. */
  private static final int PROBES_FOR_HOLES = 4096;

  private static final int MOST_PROBES_FOR_HOLES = 1024;

  private final SubplanRunner runner;
  private final List<HistorySource> sources;
  private final Subplan follower;
  private final Follower.Log log;
  private final Matching matching;
  private final List<History> history = new ArrayList<>();
  private final PartitionSample.Reader sampler;
  private final Subplan sampled;

  /** An open source of the history. */
  public record HistorySource(Subplan plan, Replayable source, boolean drained) {}

  /**
   * What was found.
   *
   * @param columns those that were compared
   */
  public record Result(List<String> columns, List<Found> partitions) {}

  /**
   * What was found in one partition.
   *
   * @param repeats the offsets after the history's end of records that it was seen to have
   */
  public record Found(HistoryEnd.Partition end, long[] repeats) {}

  /** Ranges of one partition, which one split reads. */
  private record Request(PartitionSearch partition, List<Range> ranges) {}

  public CutSearch(
      SubplanRunner runner,
      List<HistorySource> sources,
      Subplan follower,
      Follower.Log log,
      Matching matching)
      throws IOException {
    this.runner = runner;
    this.sources = sources;
    this.follower = follower;
    this.log = log;
    this.matching = matching;
    for (HistorySource source : sources) {
      Subplan matched = source.plan().select(matching.columns(), runner.planner());
      history.add(
          new History(
              runner,
              matched,
              source.source().replay(matched.scan().projection(), source.drained()),
              matching.columns()));
    }
    StructType rows = follower.output().schema();
    Expression time = timeOf(matching, rows);
    Set<Integer> read = new TreeSet<>(matching.columns());
    if (time != null) {
      Substitution.columnsOf(time, rows).stream().forEach(read::add);
    }
    sampled = follower.select(read, runner.planner());
    sampler =
        new PartitionSample.Reader(
            matching.columns(),
            time == null
                ? null
                : new SourceExpression(Rewritten.bind(time, runner.variables()), rows));
  }

  /** Searches some of the log's partitions, each from its first offset on. */
  public Result run(List<Extent> extents) throws IOException {
    int resolution =
        Math.min(MOST_PROBES_FOR_HOLES, PROBES_FOR_HOLES / Math.max(1, extents.size()) + 1);
    boolean guessing = matching.guessed();
    List<Found> found = new ArrayList<>();
    for (int from = 0; from < extents.size(); from += PARTITIONS_AT_ONCE) {
      List<PartitionSearch> partitions =
          extents.subList(from, Math.min(extents.size(), from + PARTITIONS_AT_ONCE)).stream()
              .map(extent -> new PartitionSearch(extent, resolution))
              .toList();
      for (List<Request> round = next(partitions); !round.isEmpty(); round = next(partitions)) {
        List<PartitionSample> samples = read(round);
        if (guessing && samples.stream().anyMatch(sample -> sample.keys().length > 0)) {
          guessing = false;
          List<Integer> stored = lookUpIfStored(round, samples);
          if (!stored.equals(matching.columns())) {
            return new CutSearch(runner, sources, follower, log, matching.by(stored)).run(extents);
          }
        } else {
          lookUp(round, samples);
        }
      }
      long delay = Values.micros(matching.delay());
      partitions.forEach(each -> found.add(new Found(each.result(delay), each.repeats())));
    }
    return new Result(
        matching.columns().stream().map(follower.output().schema()::name).toList(), found);
  }

  /** The event time, or without one a matched time, which still shows a run that was sent again. */
  private static @Nullable Expression timeOf(Matching matching, StructType rows) {
    if (matching.eventTime() != null) {
      return matching.eventTime();
    }
    return matching.columns().stream()
        .filter(column -> rows.type(column) == Primitive.TIMESTAMP)
        .findFirst()
        .map(column -> new Expression.ColumnReference(rows.name(column)))
        .orElse(null);
  }

  /** Probes, longer ranges and what an open transaction hides are each fetched in their own way. */
  private static List<Request> next(List<PartitionSearch> partitions) {
    List<Request> round = new ArrayList<>();
    for (PartitionSearch partition : partitions) {
      partition.next().stream()
          .collect(
              Collectors.groupingBy(
                  range ->
                      List.of(
                          range.from() < partition.extent().end(),
                          range.length() > PartitionSearch.PROBE)))
          .forEach((kind, ranges) -> round.add(new Request(partition, ranges)));
    }
    return round;
  }

  private List<PartitionSample> read(List<Request> round) throws IOException {
    List<Split> splits =
        round.stream()
            .map(
                request ->
                    log.read(
                        request.partition().extent().name(),
                        request.ranges(),
                        sampled.scan().projection().withPositions()))
            .toList();
    return runner.run(sampled, splits, sampler);
  }

  /**
   * Runs the first round of a guess, and returns the columns that both sides do store. A schema,
   * above all an inherited one, may name a column that one side always leaves null.
   */
  private List<Integer> lookUpIfStored(List<Request> round, List<PartitionSample> samples)
      throws IOException {
    List<Integer> stored = filledIn(samples.stream().map(PartitionSample::filled).toList());
    if (!stored.equals(matching.columns())) {
      return stored;
    }
    lookUp(round, samples);
    return filledIn(history.stream().map(History::filled).toList());
  }

  private List<Integer> filledIn(List<BitSet> parts) {
    List<Integer> filled =
        matching.columns().stream()
            .filter(column -> parts.stream().anyMatch(part -> part.get(column)))
            .toList();
    return filled.isEmpty() ? matching.columns() : filled;
  }

  private void lookUp(List<Request> round, List<PartitionSample> samples) throws IOException {
    Probes probes = new Probes(samples);
    BitSet found = new BitSet();
    for (History source : history) {
      source.lookUp(probes, found);
    }
    for (int i = 0; i < round.size(); i++) {
      Request request = round.get(i);
      request
          .partition()
          .add(request.ranges(), samples.get(i), key -> found.get(probes.indexOf(key)));
    }
  }
}
