package dev.segue.integration.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.execution.task.BlockId;
import dev.segue.execution.task.BroadcastTable;
import dev.segue.execution.task.ClusterSinkTasks;
import dev.segue.execution.task.Task;
import dev.segue.execution.task.TaskReport;
import dev.segue.execution.task.TaskRunner;
import dev.segue.execution.task.WorkerProcess;
import dev.segue.execution.task.WorkerSetup;
import dev.segue.job.run.RunOptions;
import dev.segue.planner.context.Catalog;
import dev.segue.planner.context.PlannerContext;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.sink.SinkTasks;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.BatchCodec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A runner that sends each task, block and report through bytes, and runs each task twice, as a
 * cluster may.
 */
public final class TwiceThroughBytes implements TaskRunner.ClusterProvider {
  public static final String MASTER = "twice-through-bytes";
  public static final AtomicInteger SINK_TASKS = new AtomicInteger();
  static final AtomicInteger ATTEMPTS = new AtomicInteger();

  @Override
  public boolean serves(String master) {
    return master.equals(MASTER);
  }

  @Override
  public TaskRunner connect(
      WorkerSetup setup, PlannerContext coordinator, RunOptions options, List<String> sharedPaths)
      throws IOException {
    WorkerSetup sent = copy(setup, WorkerSetup.class);
    Catalog catalog = Catalog.load(options.classLoader());
    return new Runner(
        new WorkerProcess(
            new PlannerContext(
                sent.settings(),
                catalog,
                sent.openStorage(),
                options.classLoader(),
                coordinator.clock(),
                warning -> {}),
            sent.state()));
  }

  private static <T> T copy(T value, Class<T> type) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
      return type.cast(in.readObject());
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }

  private record EncodedTable(String id, List<byte[]> batches) implements BroadcastTable {
    @Override
    public List<Batch> rows() {
      return batches.stream().map(BatchCodec::decode).toList();
    }
  }

  private static final class Runner implements TaskRunner {
    private final WorkerProcess worker;
    private final Map<BlockId, List<byte[]>> blocks = new HashMap<>();

    Runner(WorkerProcess worker) {
      this.worker = worker;
    }

    @Override
    public int parallelism() {
      return 3;
    }

    @Override
    public long targetRows() {
      return 500_000;
    }

    @Override
    public long targetBytes() {
      return 256L << 20;
    }

    @Override
    public List<TaskReport> run(int stage, List<Task> tasks) throws IOException {
      List<TaskReport> reports = new ArrayList<>();
      for (Task task : tasks) {
        attempt(task, stage, reports.size(), new HashMap<>());
        reports.add(attempt(task, stage, reports.size(), blocks));
      }
      return reports;
    }

    @Override
    public Optional<SinkTasks> sinkTasks() {
      return Optional.of(
          new ClusterSinkTasks(
              this::parallelism,
              tasks -> {
                SINK_TASKS.addAndGet(tasks.size());
                return run(-1, tasks);
              }));
    }

    private TaskReport attempt(Task task, int stage, int index, Map<BlockId, List<byte[]>> written)
        throws IOException {
      ATTEMPTS.incrementAndGet();
      return copy(
          copy(task, Task.class)
              .run(
                  worker,
                  new Task.Blocks() {
                    @Override
                    public Iterable<Batch> read(BlockId block) {
                      assertThat(task.inputs()).contains(block);
                      return Runner.this.read(block);
                    }

                    @Override
                    public void write(int bucket, Batch batch) {
                      written
                          .computeIfAbsent(
                              new BlockId(stage, index, bucket), unused -> new ArrayList<>())
                          .add(BatchCodec.encode(batch));
                    }
                  }),
          TaskReport.class);
    }

    @Override
    public Iterable<Batch> read(BlockId block) {
      return blocks.get(block).stream().map(BatchCodec::decode).toList();
    }

    @Override
    public BroadcastTable broadcast(List<Batch> rows) {
      return new EncodedTable(
          UUID.randomUUID().toString(), rows.stream().map(BatchCodec::encode).toList());
    }

    @Override
    public void release(int stage) {
      blocks.keySet().removeIf(block -> block.stage() == stage);
    }

    @Override
    public Resources resourcesOf(String source) {
      return worker.forSource(source).resources();
    }

    @Override
    public void retire(String source) {
      worker.retire(source);
    }

    @Override
    public void close() throws IOException {
      worker.close();
    }
  }
}
