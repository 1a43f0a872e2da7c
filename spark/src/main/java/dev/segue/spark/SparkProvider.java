package dev.segue.spark;

import dev.segue.execution.task.TaskRunner;
import dev.segue.execution.task.WorkerSetup;
import dev.segue.job.run.RunOptions;
import dev.segue.planner.context.PlannerContext;
import dev.segue.spi.error.SegueException;
import java.io.IOException;
import java.util.List;

/**
 * Connects to Spark. It loads without Spark on the class path, so that it can say what is missing.
 */
public final class SparkProvider implements TaskRunner.ClusterProvider {
  @Override
  public TaskRunner connect(
      WorkerSetup setup, PlannerContext coordinator, RunOptions options, List<String> sharedPaths)
      throws IOException {
    if (SparkProvider.class.getResource("/org/apache/spark/SparkContext.class") == null) {
      throw new SegueException("`--master` needs Spark 4, which is not on the class path.")
          .withNote(
              "Set SPARK_HOME, or run `mvn -f config/spark.xml` in Segue's folder. An application adds org.apache.spark:spark-core_2.13.");
    }
    return SparkTaskRunner.connect(setup, coordinator, options, sharedPaths);
  }
}
