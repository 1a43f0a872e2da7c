package dev.segue.execution.stage;

import dev.segue.execution.pipeline.TaskInput;
import dev.segue.execution.task.BroadcastTable;
import dev.segue.planner.context.ConfiguredSource;
import dev.segue.planner.context.PlannerContext;
import dev.segue.planner.graph.NodeId;
import dev.segue.planner.graph.Operation;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.Step;
import dev.segue.spi.error.Failures;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Variables;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.Values;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A run's static tables. Each is read by tasks when a step first needs it, and again when it is
 * old.
 */
public final class StaticTables implements AutoCloseable {
  private final PlannerContext planner;
  private final Map<NodeId, Version> versions = new HashMap<>();
  private final Map<NodeId, Optional<Duration>> refreshes = new HashMap<>();

  /** How many tables are being read, one for a step of the other. */
  private int depth;

  /** A table as it was read, with the scans that gave no row. */
  private record Version(BroadcastTable rows, long readAtMicros, List<PlanNode> emptyScans) {}

  /** A table's source is not there. */
  private static final class MissingException extends SegueException {
    MissingException(SegueException cause) {
      super(cause.detail(), cause);
    }
  }

  public StaticTables(PlannerContext planner) {
    this.planner = planner;
  }

  @Override
  public void close() {
    versions.values().forEach(version -> version.rows().release());
    versions.clear();
  }

  /**
   * The table that is an input of a node. It goes by the batch's time, so one batch sees one
   * version.
   */
  BroadcastTable get(
      PlanNode reader, int input, Variables variables, Stages stages, Scheduler scheduler)
      throws IOException {
    PlanNode table = reader.inputs().get(input);
    long now = stages.batch().timeMicros();
    Version last = versions.get(table.id());
    // When a table is refreshed, so are the tables that it is built from.
    Optional<Duration> every =
        depth > 0 ? Optional.of(Duration.ZERO) : refreshEvery(reader, input, variables);
    if (last != null
        && every
            .filter(age -> now - last.readAtMicros() >= Math.max(1, Values.micros(age)))
            .isEmpty()) {
      return last.rows();
    }
    Version next =
        last == null ? read(table, stages, scheduler) : refresh(last, table, stages, scheduler);
    versions.put(table.id(), next);
    return next.rows();
  }

  List<TaskInput.Read> reads(Operation.TableScan scan, PlanNode node) {
    List<TaskInput.Read> reads = new ArrayList<>();
    try {
      scan.source()
          .snapshot(scan.columns(), planner)
          .forEach(
              split ->
                  reads.add(
                      new TaskInput.Read(sourceName(node), reads.size(), split, List.of(), true)));
    } catch (IOException | SegueException e) {
      SegueException explained = Failures.explain(e);
      throw explained.isFatal() ? explained : new MissingException(explained);
    }
    return reads;
  }

  private Version read(PlanNode table, Stages stages, Scheduler scheduler) throws IOException {
    List<PlanNode> scans = scansOf(table).toList();
    List<Long> before = scans.stream().map(scan -> rowsRead(scan, stages)).toList();
    List<Batch> rows = new ArrayList<>();
    depth++;
    try {
      stages
          .read(stages.keep(scheduler.rowsOf(table)))
          .forEach(batch -> rows.add(batch.withOrigin(null)));
    } catch (OutOfMemoryError e) {
      rows.clear();
      throw BroadcastTable.tooLarge(e);
    } finally {
      depth--;
    }
    List<PlanNode> empty =
        IntStream.range(0, scans.size())
            .filter(scan -> rowsRead(scans.get(scan), stages) == before.get(scan))
            .mapToObj(scans::get)
            .toList();
    return new Version(stages.runner().broadcast(rows), stages.batch().timeMicros(), empty);
  }

  private static long rowsRead(PlanNode scan, Stages stages) {
    return stages.report().source(sourceName(scan)).rows();
  }

  /**
   * A table that is being replaced may be missing or empty for a moment, and joins with that would
   * lose rows.
   */
  private Version refresh(Version last, PlanNode table, Stages stages, Scheduler scheduler)
      throws IOException {
    String problem = "it is empty.";
    List<PlanNode> blamed = scansOf(table).toList();
    try {
      Version next = read(table, stages, scheduler);
      blamed =
          next.emptyScans().stream().filter(scan -> !last.emptyScans().contains(scan)).toList();
      if (blamed.isEmpty()) {
        last.rows().release();
        return next;
      }
      next.rows().release();
    } catch (MissingException e) {
      problem = e.detail();
    }
    planner.warn(
        "the static table "
            + blamed.stream().map(this::describe).collect(Collectors.joining(", "))
            + " was not refreshed, and its last version stays in use: "
            + problem);
    return new Version(last.rows(), stages.batch().timeMicros(), last.emptyScans());
  }

  private String describe(PlanNode scan) {
    ConfiguredSource<?> source = scan.operation(Operation.TableScan.class).source();
    List<String> folders = source.folders(planner);
    return folders.isEmpty()
        ? "from `" + source.definition().name() + "`"
        : folders.stream().map(planner::display).collect(Collectors.joining(", "));
  }

  /** The least age that the reader, the table, or any table that it is built from asks for. */
  private Optional<Duration> refreshEvery(PlanNode reader, int input, Variables variables) {
    if (!reader.step().properties().stateReferences().isEmpty()) {
      return leastAge(reader, input, variables);
    }
    return refreshes.computeIfAbsent(reader.id(), unused -> leastAge(reader, input, variables));
  }

  private Optional<Duration> leastAge(PlanNode reader, int input, Variables variables) {
    Stream<Duration> named =
        PlanGraph.below(reader.inputs().get(input)).operations(Operation.Named.class).stream()
            .flatMap(table -> Stream.ofNullable(table.refreshEvery()));
    Step step = reader.step();
    Distribution.Broadcast broadcast =
        (Distribution.Broadcast)
            planner
                .inspect(step.request(), step.properties().bind(variables))
                .distributions()
                .get(input);
    return Stream.concat(named, Stream.ofNullable(broadcast.refreshEvery()))
        .min(Comparator.naturalOrder());
  }

  /** The scans that give a table its own rows. A table that it joins has versions of its own. */
  private static Stream<PlanNode> scansOf(PlanNode table) {
    PlanNode node = table;
    while (!node.inputs().isEmpty() && !(node.operation() instanceof Operation.Union)) {
      node = node.inputs().get(0);
    }
    return node.inputs().isEmpty()
        ? Stream.of(node)
        : node.inputs().stream().flatMap(StaticTables::scansOf);
  }

  /** What a task's report calls a table's source. */
  public static String sourceName(PlanNode scan) {
    return "#table " + scan.id().value();
  }
}
