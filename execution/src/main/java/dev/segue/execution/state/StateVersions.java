package dev.segue.execution.state;

import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.record.StateRecord;
import dev.segue.checkpoint.state.StateFile;
import dev.segue.checkpoint.state.StateFiles;
import dev.segue.checkpoint.state.StateUpdate;
import dev.segue.checkpoint.state.StateVersion;
import dev.segue.execution.stage.BatchInputs;
import dev.segue.execution.task.StepReport;
import dev.segue.execution.task.TaskReport;
import dev.segue.planner.graph.NodeId;
import dev.segue.planner.graph.PlanGraph;
import dev.segue.planner.graph.PlanNode;
import dev.segue.planner.graph.Step;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.step.StatePlan;
import dev.segue.spi.step.Watermarks;
import dev.segue.storage.FileInfo;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Each stateful step's tables, from one commit to the next. */
public final class StateVersions implements Closeable {
  private static final String FOLDER = "state";

  private final Storage storage;
  private final String checkpoint;
  private final long epoch;
  private final StateFiles files;
  private final List<PlanNode> nodes;
  private final Map<NodeId, StateRecord> records = new LinkedHashMap<>();
  private boolean hasRunBatch;
  private boolean dropsFiles;

  /** The records are those of the plan's stateful nodes, in order. */
  public StateVersions(
      PlanGraph plan,
      List<StateRecord> steps,
      Storage storage,
      String checkpoint,
      long epoch,
      boolean mergesInBackground) {
    this.storage = storage;
    this.checkpoint = checkpoint;
    this.epoch = epoch;
    files =
        mergesInBackground
            ? new StateFiles(storage, epoch)
            : new StateFiles(storage, epoch, Runnable::run);
    nodes = plan.nodes(PlanNode::keepsState);
    nodes.forEach(node -> records.put(node.id(), steps.get(records.size())));
  }

  /** Checks that the files of some steps are there and whole, without writing. */
  public static void verify(List<StateRecord> steps, Storage storage, String checkpoint)
      throws IOException {
    for (StateRecord.Table table : tablesOf(steps)) {
      StateFiles.verify(storage, folderOf(table, checkpoint), table.version());
    }
  }

  /** The plan's stateful nodes, inputs first. */
  public List<PlanNode> nodes() {
    return nodes;
  }

  public List<StateRecord> records() {
    return List.copyOf(records.values());
  }

  public StateRecord recordOf(PlanNode node) {
    return requireNonNull(records.get(node.id()));
  }

  /**
   * Deletes what earlier runs did not commit, and the files of steps that a logged record no longer
   * has.
   */
  public void clean(List<StateRecord> departed) throws IOException {
    Map<String, StateVersion> versions = new HashMap<>();
    storage.list(StoragePaths.child(checkpoint, FOLDER)).stream()
        .filter(FileInfo::isFolder)
        .forEach(folder -> versions.put(folder.name(), StateVersion.EMPTY));
    tablesOf(records()).forEach(table -> versions.put(table.folder(), table.version()));
    tablesOf(departed).forEach(table -> versions.remove(table.folder()));
    for (Map.Entry<String, StateVersion> folder : new TreeMap<>(versions).entrySet()) {
      files.clean(
          StoragePaths.child(checkpoint, FOLDER + "/" + folder.getKey()), folder.getValue());
    }
  }

  /** What a step's tasks are told in a batch. */
  public BatchInputs.StepState forBatch(PlanNode node, long batchId, Watermarks watermarks) {
    StateRecord record = recordOf(node);
    Step step = node.step();
    return new Planned(
        step.with(
            step.request().withStored(record.hasRun() ? record.layout() : null), step.state()),
        watermarks,
        record.tables().stream()
            .mapToLong(table -> entriesAtStake(table.version(), watermarks.closing()))
            .sum(),
        record.tables().stream()
            .map(
                table ->
                    new StateUpdate.Request(
                        folderOf(table, checkpoint),
                        table.version(),
                        versionId(batchId),
                        0,
                        0,
                        watermarks.closing(),
                        epoch))
            .toList());
  }

  /** Moves to the versions that a batch's tasks wrote. */
  public void advance(long batchId, Function<PlanNode, Watermarks> watermarks, TaskReport report)
      throws IOException {
    Set<StateFile> before = listedFiles();
    for (PlanNode node : nodes) {
      StatePlan plan = requireNonNull(node.step().state());
      StepReport step = report.step(node.id());
      List<StateRecord.Table> tables = new ArrayList<>();
      for (StateRecord.Table table : recordOf(node).tables()) {
        StateTable schema = plan.tables().get(tables.size());
        tables.add(
            new StateRecord.Table(
                table.folder(),
                schema,
                files.next(
                    folderOf(table, checkpoint),
                    table.version(),
                    versionId(batchId),
                    watermarks.apply(node).closing(),
                    step.table(schema.name()))));
      }
      records.put(
          node.id(), recordOf(node).after(plan.layout(), tables, step.hold(), step.wakeAt()));
    }
    hasRunBatch = true;
    dropsFiles = !listedFiles().containsAll(before);
  }

  /** Whether {@link #committed} will delete a file that the last batch started from. */
  public boolean dropsFiles() {
    return dropsFiles;
  }

  public void committed() {
    tablesOf(records())
        .forEach(table -> files.committed(folderOf(table, checkpoint), table.version()));
  }

  @Override
  public void close() {
    files.close();
  }

  /**
   * The entries that a batch may load or evict, however few its rows: all of them in a run's first
   * batch, and otherwise the share of the files that the watermark has just passed.
   */
  private long entriesAtStake(StateVersion version, long closing) {
    long all = 0;
    long due = 0;
    for (StateFile file : version.files()) {
      all += file.bytes();
      boolean expires =
          file.latestExpiry() > version.evictedThrough() && file.latestExpiry() <= closing;
      due += expires || !hasRunBatch ? file.bytes() : 0;
    }
    return due == 0 ? 0 : (long) ((double) version.rows() * due / all);
  }

  private Set<StateFile> listedFiles() {
    Set<StateFile> listed = new HashSet<>();
    tablesOf(records()).forEach(table -> listed.addAll(table.version().files()));
    return listed;
  }

  /** A batch is tried once in an epoch, so this names one content. */
  private String versionId(long batchId) {
    return batchId + "-" + epoch;
  }

  private static List<StateRecord.Table> tablesOf(List<StateRecord> steps) {
    return steps.stream().flatMap(step -> step.tables().stream()).toList();
  }

  /** A table's folder, from the checkpoint's. */
  public static String pathOf(StateRecord.Table table) {
    return FOLDER + "/" + table.folder();
  }

  public static String folderOf(StateRecord.Table table, String checkpoint) {
    return StoragePaths.child(checkpoint, pathOf(table));
  }

  private record Planned(
      Step step, Watermarks watermarks, long entriesAtStake, List<StateUpdate.Request> tables)
      implements BatchInputs.StepState {
    @Override
    public List<StateUpdate.Request> requests(int firstGroup, int endGroup) {
      return tables.stream()
          .map(
              all ->
                  new StateUpdate.Request(
                      all.folder(),
                      all.from(),
                      all.nextId(),
                      firstGroup,
                      endGroup,
                      all.evictThrough(),
                      all.epoch()))
          .toList();
    }
  }
}
