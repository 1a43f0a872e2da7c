package dev.segue.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A master and two workers, each a process of its own. */
record Cluster(Path folder, String master) implements AutoCloseable {
  static final Path ROOT = Path.of(System.getProperty("segue.root"));
  static final Path SPARK_HOME =
      ROOT.resolve(System.getenv().getOrDefault("SPARK_HOME", "lib/spark"));

  static Cluster start(Path folder) throws IOException {
    assertThat(SPARK_HOME.resolve("jars"))
        .as("Set SPARK_HOME, or run `mvn -f config/spark.xml`")
        .isDirectory();
    return new Cluster(folder, script("start", folder).strip());
  }

  /** Ends the first worker's executor with SIGKILL. */
  void killAnExecutor() throws IOException {
    long worker = Long.parseLong(Files.readString(folder.resolve("worker-1.pid")).strip());
    List<ProcessHandle> executors = ProcessHandle.of(worker).orElseThrow().children().toList();
    assertThat(executors).singleElement().matches(ProcessHandle::destroyForcibly);
  }

  @Override
  public void close() throws IOException {
    script("stop", folder);
  }

  private static String script(String action, Path folder) throws IOException {
    String script = ROOT.resolve(".ci/spark-cluster").toString();
    return Command.start(folder, List.of(script, action, folder.toString())).expect(0);
  }
}
