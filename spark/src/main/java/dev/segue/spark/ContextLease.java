package dev.segue.spark;

import static java.util.Objects.requireNonNull;

import dev.segue.job.run.RunOptions;
import dev.segue.spi.error.SegueException;
import java.io.File;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import scala.Option;

/**
 * One query's use of the JVM's only Spark context. A context made here stops with its last user.
 */
final class ContextLease implements AutoCloseable {
  /** The contexts made here, with how many queries use each. */
  private static final Map<SparkContext, Integer> USERS = new HashMap<>();

  private final SparkContext context;

  private ContextLease(SparkContext context) {
    this.context = context;
  }

  static ContextLease take(RunOptions options) {
    synchronized (USERS) {
      Option<SparkContext> active = SparkContext$.MODULE$.getActive();
      if (active.isDefined() && !active.get().isStopped()) {
        USERS.computeIfPresent(active.get(), (unused, users) -> users + 1);
        return new ContextLease(active.get());
      }
      SparkContext made = start(options);
      USERS.put(made, 1);
      return new ContextLease(made);
    }
  }

  SparkContext context() {
    return context;
  }

  /** Whether the context goes on after this lease. */
  boolean isShared() {
    synchronized (USERS) {
      return USERS.getOrDefault(context, 0) != 1;
    }
  }

  /** Gives the executors Segue's jars, and some more. */
  void ship(List<String> usersJars) {
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      File jar = new File(entry);
      if (jar.isFile() && ShippedJars.includes(jar.getName())) {
        context.addJar(jar.toURI().toString());
      }
    }
    usersJars.forEach(jar -> context.addJar(new File(jar).toURI().toString()));
  }

  @Override
  public void close() {
    synchronized (USERS) {
      if (USERS.remove(context, 1)) {
        context.stop();
      } else {
        USERS.computeIfPresent(context, (unused, users) -> users - 1);
      }
    }
  }

  private static SparkContext start(RunOptions options) {
    String master = requireNonNull(options.master());
    SparkConf conf = new SparkConf().setMaster(master);
    options
        .clusterProperties()
        .forEach(
            (key, value) -> {
              if (!key.startsWith(ClusterOptions.PREFIX)) {
                conf.set(key, value);
              }
            });
    conf.setIfMissing("spark.app.name", "Segue");
    conf.setIfMissing("spark.ui.enabled", "false");
    // Tasks are short, so a core must not idle for seconds to save one of them a fetch.
    conf.setIfMissing("spark.locality.wait", "200ms");
    if (master.startsWith("local")) {
      conf.setIfMissing("spark.driver.host", "127.0.0.1");
      // The shuffle crosses no network here, so compressing it only costs time.
      conf.setIfMissing("spark.shuffle.compress", "false");
    }
    try {
      return new SparkContext(conf);
    } catch (Exception e) { // Scala throws checked exceptions without declaring them.
      throw new SegueException(
          "Spark could not start with the master `" + master + "`: " + Jobs.reason(e), e);
    }
  }
}
