package dev.segue.spark;

import static java.util.Objects.requireNonNullElse;

import dev.segue.spi.error.Failures;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.spark.Partition;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.rdd.RDD;
import org.apache.spark.storage.BlockManagerId;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * Runs an action on each registered executor, as far as Spark honours preferred locations. If none
 * has registered, it runs on the first that does.
 */
final class EveryExecutor<R extends Serializable> extends RDD<Serialized<R>> {
  private final ArrayList<String> executors = new ArrayList<>();
  private final Action<R> action;

  /** Work for an executor. */
  interface Action<R> extends Serializable {
    R run() throws IOException;
  }

  EveryExecutor(SparkContext context, Action<R> action) {
    super(context, Jobs.seq(List.of()), Jobs.tag());
    this.action = action;
    for (BlockManagerId id :
        CollectionConverters.asJava(context.env().blockManager().master().getMemoryStatus())
            .keySet()) {
      if (!id.isDriver()) {
        executors.add(location(id));
      }
    }
  }

  /** This executor, as a preferred location. */
  static String here() {
    return location(SparkEnv.get().blockManager().blockManagerId());
  }

  static String host() {
    return SparkEnv.get().blockManager().blockManagerId().host();
  }

  /** The chores' results, unless they take too long. */
  Optional<List<R>> await(Duration most) throws InterruptedIOException {
    JavaFutureAction<List<Serialized<R>>> job = toJavaRDD().collectAsync();
    try {
      return Optional.of(
          job.get(most.toSeconds(), TimeUnit.SECONDS).stream()
              .map(result -> result.unpack(EveryExecutor.class.getClassLoader()))
              .toList());
    } catch (TimeoutException e) {
      return Optional.empty();
    } catch (ExecutionException e) {
      throw Jobs.explain(requireNonNullElse(e.getCause(), e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("stopped while waiting for Spark's executors");
    } finally {
      if (!job.isDone()) {
        job.cancel(true);
      }
    }
  }

  @Override
  public Partition[] getPartitions() {
    return IntStream.range(0, Math.max(1, executors.size()))
        .mapToObj(Visit::new)
        .toArray(Partition[]::new);
  }

  @Override
  public Seq<String> getPreferredLocations(Partition partition) {
    return Jobs.seq(executors.isEmpty() ? List.of() : List.of(executors.get(partition.index())));
  }

  @Override
  public Iterator<Serialized<R>> compute(Partition partition, TaskContext context) {
    try {
      return Jobs.iterator(List.of(Serialized.of(action.run())));
    } catch (IOException e) {
      throw Failures.explain(e).within("an executor");
    }
  }

  private static String location(BlockManagerId id) {
    return "executor_" + id.host() + "_" + id.executorId();
  }

  private record Visit(int index) implements Partition {}
}
