package dev.segue.storage;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Makes many small calls to a store. A remote one is asked several at a time, to hide its latency.
 */
public final class ParallelCalls {
  private static final int REMOTE_CALLS_AT_ONCE = 16;

  private ParallelCalls() {}

  /** One call. */
  @FunctionalInterface
  public interface Lookup<T, R> {
    R apply(T item) throws IOException;
  }

  /** How many calls are worth making before their answers are known to be needed. */
  public static int width(String anyPath) {
    return StoragePaths.isRemote(anyPath) ? REMOTE_CALLS_AT_ONCE : 1;
  }

  /** The answer for each item, in their order. */
  public static <T, R> List<R> each(String anyPath, List<T> items, Lookup<T, R> lookup)
      throws IOException {
    int threads = Math.min(width(anyPath), items.size());
    if (threads > 1) {
      return inParallel(threads, items, lookup);
    }
    List<R> answers = new ArrayList<>(items.size());
    for (T item : items) {
      answers.add(lookup.apply(item));
    }
    return answers;
  }

  private static <T, R> List<R> inParallel(int threads, List<T> items, Lookup<T, R> lookup)
      throws IOException {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      List<Future<R>> pending =
          items.stream().map(item -> pool.submit(() -> lookup.apply(item))).toList();
      List<R> answers = new ArrayList<>(items.size());
      for (Future<R> answer : pending) {
        answers.add(answer.get());
      }
      return answers;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for a store");
    } catch (ExecutionException e) {
      throw ThreadFailures.rethrow(requireNonNull(e.getCause()));
    } finally {
      pool.shutdownNow();
    }
  }
}
