package dev.segue.spark;

import static java.util.Objects.requireNonNull;

import dev.segue.execution.exchange.StateTask;
import dev.segue.execution.local.BackgroundThreads;
import dev.segue.execution.local.LocalTaskRunner;
import dev.segue.execution.task.BlockId;
import dev.segue.execution.task.BroadcastTable;
import dev.segue.execution.task.ClusterSinkTasks;
import dev.segue.execution.task.Task;
import dev.segue.execution.task.TaskReport;
import dev.segue.execution.task.TaskRunner;
import dev.segue.execution.task.WorkerSetup;
import dev.segue.job.run.RunOptions;
import dev.segue.job.run.TestHooks;
import dev.segue.planner.context.PlannerContext;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.sink.SinkTasks;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.spark.SparkContext;
import org.apache.spark.storage.StorageLevel;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs each stage as a persisted RDD, so that Spark computes again what a lost executor held. No
 * RDD outlives its batch: state is cached by the executors, and reloaded from the checkpoint.
 */
final class SparkTaskRunner implements TaskRunner {
  private static final Logger LOG = LoggerFactory.getLogger(SparkTaskRunner.class);

  /** Spark serialises a lineage by recursion, so that of a long loop is cut this often. */
  private static final int DEEPEST_LINEAGE = 16;

  private static final int MOST_CORES_FOR_LOCAL_BATCHES = 8;
  private static final Duration DISMISSAL_WAIT = Duration.ofSeconds(5);

  private final PlannerContext coordinator;
  private final ClusterOptions tuning;
  private final ContextLease lease;
  private final SparkContext context;

  /** Runs no task. It has the coordinator's own pools, and the sizes of a local batch. */
  private final BackgroundThreads background;

  private final TaskRunner local;

  private final Map<Integer, Stage> stages = new HashMap<>();
  private final List<Integer> shuffles = new ArrayList<>();

  /** For each step's state, the executor that last had the range that starts at a key group. */
  private final Map<Range, String> stateHomes = new HashMap<>();

  private volatile QueryAssignment assignment;

  private record Stage(StageRdd rdd, int depth, List<TaskResult> outcomes) {
    long checksum(BlockId block) {
      return requireNonNull(outcomes.get(block.task()).checksums().get(block.bucket()));
    }
  }

  private record Range(String folder, int firstGroup) {
    static Range of(StateTask task) {
      return new Range(task.requests().get(0).folder(), task.requests().get(0).firstGroup());
    }
  }

  private SparkTaskRunner(
      QueryAssignment assignment, PlannerContext coordinator, RunOptions options) {
    this.assignment = assignment;
    this.coordinator = coordinator;
    tuning = ClusterOptions.of(options.clusterProperties());
    lease = ContextLease.take(options);
    context = lease.context();
    background = new BackgroundThreads(options, TestHooks.NONE);
    local = new LocalTaskRunner(coordinator, options, TestHooks.NONE, background);
  }

  static TaskRunner connect(
      WorkerSetup setup, PlannerContext coordinator, RunOptions options, List<String> sharedPaths)
      throws IOException {
    QueryAssignment assignment =
        new QueryAssignment(sharedPaths.get(0), setup.id(), Serialized.of(setup), Set.of());
    SparkTaskRunner runner = new SparkTaskRunner(assignment, coordinator, options);
    try {
      runner.prepareExecutors(options.jars(), sharedPaths);
      return runner;
    } catch (IOException | RuntimeException e) {
      Resources.discard(runner);
      throw e;
    }
  }

  @Override
  public int parallelism() {
    return context.defaultParallelism();
  }

  @Override
  public boolean isCluster() {
    return true;
  }

  @Override
  public int keyGroups() {
    return (int) tuning.keyGroups().orElse(TaskRunner.super.keyGroups());
  }

  @Override
  public long targetRows() {
    return tuning.batchRows().orElse(local.targetRows());
  }

  @Override
  public long targetBytes() {
    return (long)
        (local.targetBytes() * Math.max(1, (double) targetRows() / (double) local.targetRows()));
  }

  @Override
  public List<TaskReport> run(int stage, List<Task> tasks) throws IOException {
    Map<Integer, StageRdd> earlier = new TreeMap<>();
    List<StageRdd.Work> works = new ArrayList<>();
    int depth = 1;
    for (Task task : tasks) {
      Map<BlockId, Long> checksums = new LinkedHashMap<>();
      for (BlockId block : task.inputs()) {
        Stage source = stageOf(block);
        checksums.put(block, source.checksum(block));
        earlier.put(block.stage(), source.rdd());
        depth = Math.max(depth, source.depth() + 1);
      }
      String home = task instanceof StateTask state ? stateHomes.get(Range.of(state)) : null;
      works.add(
          new StageRdd.Work(
              Serialized.of(task), checksums, home == null ? List.of() : List.of(home)));
    }
    StageRdd rdd = StageRdd.of(context, assignment, works, earlier, shuffles::add);
    rdd.setName("Segue stage " + stage).persist(StorageLevel.MEMORY_AND_DISK());
    if (depth == DEEPEST_LINEAGE) {
      rdd.localCheckpoint();
    }
    List<TaskResult> outcomes = new ArrayList<>();
    stages.put(stage, new Stage(rdd, depth % DEEPEST_LINEAGE, outcomes));
    outcomes.addAll(compute(rdd));
    return reports(tasks, outcomes);
  }

  @Override
  public Optional<SinkTasks> sinkTasks() {
    return Optional.of(new ClusterSinkTasks(this::parallelism, this::runForCommit));
  }

  @Override
  public Iterable<Batch> read(BlockId block) {
    return () -> fetch(block).decoded().iterator();
  }

  @Override
  public BroadcastTable broadcast(List<Batch> rows) {
    return SparkBroadcast.of(context, rows);
  }

  @Override
  public void release(int stage) {
    Stage released = stages.remove(stage);
    if (released == null || context.isStopped()) {
      return;
    }
    released.rdd().unpersist(false);
    if (stages.isEmpty()) {
      // Left to itself, Spark keeps a shuffle's files until the driver next collects its garbage.
      if (context.cleaner().isDefined()) {
        shuffles.forEach(shuffle -> context.cleaner().get().doCleanupShuffle(shuffle, false));
      }
      shuffles.clear();
    }
  }

  @Override
  public Resources resourcesOf(String source) {
    return local.resourcesOf(source);
  }

  @Override
  public void retire(String source) {
    local.retire(source);
    assignment = assignment.retiring(source);
  }

  @Override
  public void close() throws IOException {
    try (lease;
        background;
        local) {
      List.copyOf(stages.keySet()).forEach(this::release);
      dismissWorkers();
    }
  }

  /** It touches no stage, since it may run beside the next batch. */
  private List<TaskReport> runForCommit(List<Task> tasks) throws IOException {
    List<StageRdd.Work> works =
        tasks.stream()
            .map(task -> new StageRdd.Work(Serialized.of(task), Map.of(), List.of()))
            .toList();
    StageRdd rdd = StageRdd.of(context, assignment, works, Map.of(), shuffle -> {});
    rdd.setName("Segue commit");
    return reports(tasks, compute(rdd));
  }

  private List<TaskResult> compute(StageRdd rdd) throws InterruptedIOException {
    List<Integer> all = IntStream.range(0, rdd.getPartitions().length).boxed().toList();
    return Jobs.run(rdd, all, assignment.setupId(), TaskOutput::outcome).stream()
        .map(outcome -> outcome.unpack(coordinator.classLoader()))
        .toList();
  }

  private void prepareExecutors(List<String> jars, List<String> sharedPaths) throws IOException {
    if (context.isLocal()) {
      // The executor is this process, which has the users' classes already.
      ExecutorWorker.acquire(assignment, coordinator.classLoader()).release();
    } else {
      lease.ship(jars);
      SharedPaths.check(
          context, assignment, coordinator.storage(), sharedPaths, tuning.executorWait());
    }
    if (tuning.batchRows().isEmpty() && parallelism() > MOST_CORES_FOR_LOCAL_BATCHES) {
      coordinator.warn(
          "batches of "
              + targetRows()
              + " rows leave most of "
              + parallelism()
              + " cores idle. For a backfill, give a million rows a core: `--conf "
              + ClusterOptions.BATCH_ROWS
              + "="
              + parallelism()
              + "000000`.");
    }
  }

  private void dismissWorkers() throws InterruptedIOException {
    QueryAssignment ended = assignment;
    if (context.isLocal()) {
      ExecutorWorker.dismiss(ended);
    } else if (lease.isShared() && !context.isStopped()) {
      EveryExecutor<Boolean> dismissal =
          new EveryExecutor<>(
              context,
              () -> {
                ExecutorWorker.dismiss(ended);
                return true;
              });
      if (dismissal.await(DISMISSAL_WAIT).isEmpty()) {
        LOG.debug("Busy executors keep the state of {} until it runs again", ended.checkpoint());
      }
    }
  }

  /** Throws the first failure in read order, so that the same input always gives the same error. */
  private List<TaskReport> reports(List<Task> tasks, List<TaskResult> outcomes) {
    outcomes.forEach(outcome -> outcome.warnings().forEach(coordinator::warn));
    List<TaskReport> reports = new ArrayList<>();
    for (int i = 0; i < tasks.size(); i++) {
      TaskResult outcome = outcomes.get(i);
      if (outcome.failure() != null) {
        throw outcome.failure();
      }
      if (tasks.get(i) instanceof StateTask state) {
        stateHomes.put(Range.of(state), outcome.executor());
      }
      reports.add(requireNonNull(outcome.report()));
    }
    return reports;
  }

  private Block fetch(BlockId block) {
    Stage stage = stageOf(block);
    try {
      List<Block> found =
          Jobs.run(
                  stage.rdd(),
                  List.of(block.task()),
                  assignment.setupId(),
                  output -> output.blocksOf(block.bucket()))
              .get(0);
      return Block.verified(found.isEmpty() ? null : found.get(0), stage.checksum(block));
    } catch (InterruptedIOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Stage stageOf(BlockId block) {
    return requireNonNull(stages.get(block.stage()));
  }
}
