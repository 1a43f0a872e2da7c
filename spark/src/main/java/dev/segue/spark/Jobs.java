package dev.segue.spark;

import static java.util.Objects.requireNonNullElse;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.UnavailableException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;
import scala.runtime.AbstractFunction2;

/** Runs Spark jobs over RDDs that have one element in each partition. */
final class Jobs {
  private Jobs() {}

  /** What a job takes from an element back to the driver. */
  interface Extract<T, R> extends Serializable {
    R from(T element);
  }

  /**
   * Runs a job on some partitions.
   *
   * @param group names the job, so that an interruption can cancel it
   */
  static <T, R> List<R> run(
      RDD<T> rdd, List<Integer> partitions, String group, Extract<T, R> extract)
      throws InterruptedIOException {
    SparkContext context = rdd.context();
    try {
      context.setJobGroup(group, rdd.name(), false);
      // The cast is safe: the array is really an Object[], and never leaves the list.
      @SuppressWarnings("unchecked")
      R[] results =
          (R[])
              context.runJob(
                  rdd, new OfElement<>(extract), Jobs.<Object>seq(partitions), Jobs.<R>tag());
      return Arrays.asList(results);
    } catch (Exception e) { // Scala throws checked exceptions without declaring them.
      if (e instanceof InterruptedException) {
        context.cancelJobGroup(group);
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("stopped while waiting for Spark");
      }
      throw explain(e);
    } finally {
      context.clearJobGroup();
    }
  }

  /** A failed job as an error for users. */
  static SegueException explain(Throwable failure) {
    if (failure.getCause() instanceof SegueException known) {
      return known;
    }
    String reason = reason(failure);
    if (reason.contains("CHECKPOINT_RDD_BLOCK_ID_NOT_FOUND")) {
      return new UnavailableException(
          "an executor was lost with the rows of a long loop.", failure);
    }
    return new SegueException("Spark gave up: " + reason, failure)
        .withNote("Nothing committed is lost. The executors' logs may say more.");
  }

  /** The first line of a message, since Spark's go on with stack traces. */
  static String reason(Throwable failure) {
    return requireNonNullElse(failure.getMessage(), "")
        .lines()
        .findFirst()
        .orElse(failure.toString());
  }

  /** The element of a partition. Reading to the end frees the lock on a cached block. */
  static <T> T only(Iterator<T> partition) {
    T element = partition.next();
    if (partition.hasNext()) {
      throw new IllegalStateException("a partition has several elements");
    }
    return element;
  }

  static <T> Iterator<T> iterator(List<T> elements) {
    return CollectionConverters.asScala(elements.iterator());
  }

  static <T> Seq<T> seq(Collection<? extends T> elements) {
    return CollectionConverters.asScala(new ArrayList<T>(elements)).toList();
  }

  static <T> ClassTag<T> tag() {
    return ClassTag.apply(Object.class);
  }

  /** A class, because Spark parses the bytecode of a Scala lambda for every job. */
  private static final class OfElement<T, R> extends AbstractFunction2<TaskContext, Iterator<T>, R>
      implements Serializable {
    private final Extract<T, R> extract;

    OfElement(Extract<T, R> extract) {
      this.extract = extract;
    }

    @Override
    public R apply(TaskContext context, Iterator<T> partition) {
      return extract.from(only(partition));
    }
  }
}
