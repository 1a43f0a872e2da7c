package dev.segue.spark;

import dev.segue.spi.error.SegueException;
import dev.segue.storage.FileInfo;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkContext;

/**
 * Checks that executors see the driver's folders, without writing to them. Two machines may each
 * have a folder of the same name, so a local folder must also show the same time of change.
 */
final class SharedPaths {
  private static final long MISSING = Long.MIN_VALUE;

  private SharedPaths() {}

  /** When an executor's folders last changed. */
  private record View(String host, List<Long> times) implements Serializable {}

  static void check(
      SparkContext context,
      QueryAssignment assignment,
      Storage storage,
      List<String> paths,
      Duration wait)
      throws IOException {
    List<String> folders = new ArrayList<>();
    for (String path : paths) {
      folders.add(nearestExisting(storage, path));
    }
    List<Long> before = times(storage, folders);
    List<View> views =
        new EveryExecutor<>(context, () -> look(assignment, folders, before))
            .await(wait)
            .orElseThrow(
                () ->
                    new SegueException(
                            "`"
                                + context.master()
                                + "` gave no executor in "
                                + wait.toSeconds()
                                + " seconds.")
                        .withNote(
                            "Check that its workers have the cores and memory asked for, or raise `--conf "
                                + ClusterOptions.EXECUTOR_WAIT
                                + "`."));
    List<Long> after = times(storage, folders);
    for (View view : views) {
      for (int i = 0; i < paths.size(); i++) {
        refuseUnlessSame(
            paths.get(i), view.host(), before.get(i), view.times().get(i), after.get(i));
      }
    }
  }

  /** Compares an executor's time of a folder with the driver's times from before and after. */
  static void refuseUnlessSame(String path, String host, long before, long seen, long after) {
    boolean local = path.startsWith("/") || path.startsWith("file:");
    if (before != MISSING && (seen == MISSING || (local && (seen < before || seen > after)))) {
      throw unseen(
          path,
          host,
          seen == MISSING ? "it has no such folder." : "it has another folder of that name.");
    }
  }

  static SegueException unseen(String path, String host, String reason) {
    return new SegueException("the executor on " + host + " cannot see `" + path + "`: " + reason)
        .withNote(
            "On a cluster, the checkpoint and every path must be on shared storage, such as hdfs://, s3a:// or a mount that all machines have.");
  }

  private static View look(QueryAssignment assignment, List<String> folders, List<Long> expected)
      throws IOException {
    ExecutorWorker worker =
        ExecutorWorker.acquire(assignment, Thread.currentThread().getContextClassLoader());
    try {
      List<Long> first = times(worker.storage(), folders);
      for (int i = 0; i < folders.size(); i++) {
        if (first.get(i) < expected.get(i)) {
          // NFS may answer from its cache until the folder is opened.
          worker.storage().list(folders.get(i));
        }
      }
      return new View(EveryExecutor.host(), times(worker.storage(), folders));
    } finally {
      worker.release();
    }
  }

  private static String nearestExisting(Storage storage, String path) throws IOException {
    int root = path.contains("://") ? path.indexOf("://") + 2 : 0;
    String folder = path;
    while (storage.stat(folder).isEmpty() && folder.lastIndexOf('/') > root) {
      folder = folder.substring(0, folder.lastIndexOf('/'));
    }
    return folder;
  }

  private static List<Long> times(Storage storage, List<String> folders) throws IOException {
    List<Long> times = new ArrayList<>();
    for (String folder : folders) {
      times.add(storage.stat(folder).map(FileInfo::modifiedMillis).orElse(MISSING));
    }
    return times;
  }
}
