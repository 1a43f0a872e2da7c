package dev.segue.spark;

import dev.segue.execution.task.BlockId;
import dev.segue.execution.task.Task;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.Dependency;
import org.apache.spark.HashPartitioner;
import org.apache.spark.NarrowDependency;
import org.apache.spark.Partition;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.ShuffledRDD;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/**
 * A stage, with a partition for each task. Rows come from earlier stages through narrow
 * dependencies, and so stay where they are if they can. Keyed pages come through a shuffle.
 */
final class StageRdd extends RDD<TaskOutput> {
  private final QueryAssignment assignment;
  private final transient Partition[] slots;

  /**
   * One task.
   *
   * @param checksums of the blocks that it reads
   * @param homes the executors that it would best run on
   */
  record Work(Serialized<Task> task, Map<BlockId, Long> checksums, List<String> homes)
      implements Serializable {}

  private StageRdd(
      SparkContext context,
      QueryAssignment assignment,
      List<Dependency<?>> dependencies,
      Partition[] slots) {
    super(context, Jobs.seq(dependencies), Jobs.tag());
    this.assignment = assignment;
    this.slots = slots;
  }

  /**
   * Links tasks to the earlier stages whose blocks they read, and tells the ids of the shuffles
   * that this takes.
   */
  static StageRdd of(
      SparkContext context,
      QueryAssignment assignment,
      List<Work> works,
      Map<Integer, StageRdd> earlier,
      IntConsumer shuffles) {
    List<Link> rows = new ArrayList<>();
    List<Link> pages = new ArrayList<>();
    earlier.forEach(
        (stage, rdd) -> {
          List<List<Integer>> parents = new ArrayList<>();
          Map<BlockId, List<Integer>> readers = new HashMap<>();
          for (int task = 0; task < works.size(); task++) {
            parents.add(new ArrayList<>());
            for (BlockId block : works.get(task).checksums().keySet()) {
              if (block.stage() == stage && block.bucket() == BlockId.ROWS) {
                parents.get(task).add(block.task());
              } else if (block.stage() == stage) {
                readers.computeIfAbsent(block, unused -> new ArrayList<>()).add(task);
              }
            }
          }
          if (parents.stream().anyMatch(tasks -> !tasks.isEmpty())) {
            rows.add(new Link(rdd, stage, parents));
          }
          if (!readers.isEmpty()) {
            ShuffledRDD<Integer, Block, Block> shuffled =
                new ShuffledRDD<>(
                    new PageRdd(rdd, stage, readers),
                    new HashPartitioner(works.size()),
                    Jobs.tag(),
                    Jobs.tag(),
                    Jobs.tag());
            shuffles.accept(
                ((ShuffleDependency<?, ?, ?>) shuffled.dependencies().head()).shuffleId());
            pages.add(
                new Link(
                    shuffled, stage, IntStream.range(0, works.size()).mapToObj(List::of).toList()));
          }
        });
    // Rows come first: Spark places a task near its first dependency, and rows are the larger
    // input.
    List<Link> links = Stream.concat(rows.stream(), pages.stream()).toList();
    Partition[] slots = new Partition[works.size()];
    Arrays.setAll(
        slots,
        task ->
            new Slot(
                task,
                works.get(task),
                links.stream().map(link -> link.partitionsFor(task)).toList()));
    return new StageRdd(context, assignment, List.copyOf(links), slots);
  }

  @Override
  public Partition[] getPartitions() {
    return slots;
  }

  @Override
  public Seq<String> getPreferredLocations(Partition partition) {
    return Jobs.seq(((Slot) partition).work().homes());
  }

  @Override
  public Iterator<TaskOutput> compute(Partition partition, TaskContext context) {
    Slot slot = (Slot) partition;
    // Fetch the inputs before running, so that Spark sees a failed fetch and recomputes the parent.
    Map<BlockId, Block> inputs = new HashMap<>();
    for (int i = 0; i < slot.parents().size(); i++) {
      Link link = (Link) dependencies().apply(i);
      for (Partition parent : slot.parents().get(i)) {
        link.read(parent, context, inputs);
      }
    }
    ExecutorWorker worker =
        ExecutorWorker.acquire(assignment, Thread.currentThread().getContextClassLoader());
    try {
      TaskOutput output = worker.run(slot.index(), slot.work(), inputs);
      // Throw if Spark killed this attempt, so that its interrupted result is not cached.
      context.killTaskIfInterrupted();
      return Jobs.iterator(List.of(output));
    } finally {
      worker.release();
    }
  }

  /** A task, with the partitions that it reads through each dependency. */
  private record Slot(int index, Work work, List<List<Partition>> parents) implements Partition {
    @Override
    public int hashCode() {
      return index;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Slot slot && index == slot.index && work.equals(slot.work);
    }
  }

  /** A dependency on an earlier stage's rows, or on its shuffled pages. */
  private static final class Link extends NarrowDependency<Object> {
    private final int stage;
    private final transient List<List<Integer>> parentsByTask;

    @SuppressWarnings("unchecked") // The cast is safe, since the elements are only read.
    Link(RDD<?> parent, int stage, List<List<Integer>> parentsByTask) {
      super((RDD<Object>) parent);
      this.stage = stage;
      this.parentsByTask = parentsByTask;
    }

    @Override
    public Seq<Object> getParents(int task) {
      return Jobs.seq(parentsByTask.get(task));
    }

    List<Partition> partitionsFor(int task) {
      return parentsByTask.get(task).stream().map(parent -> rdd().partitions()[parent]).toList();
    }

    void read(Partition parent, TaskContext context, Map<BlockId, Block> into) {
      for (Iterator<Object> elements = rdd().iterator(parent, context); elements.hasNext(); ) {
        Object element = elements.next();
        List<Block> blocks =
            element instanceof TaskOutput output
                ? output.blocksOf(BlockId.ROWS)
                : List.of((Block) ((Tuple2<?, ?>) element)._2());
        blocks.forEach(block -> into.put(block.idIn(stage), block));
      }
    }
  }
}
