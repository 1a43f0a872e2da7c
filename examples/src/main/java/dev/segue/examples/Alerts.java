package dev.segue.examples;

import static dev.segue.api.Functions.variable;

import dev.segue.api.Column;
import dev.segue.api.Dataset;
import dev.segue.api.Loop;
import dev.segue.api.Row;
import dev.segue.api.Session;
import dev.segue.api.Trigger;

/**
 * Alerts on a reading far above the usual level, which follows the readings from batch to batch.
 * Its argument is a folder of CSV files.
 */
public final class Alerts {
  private Alerts() {}

  public static void main(String[] args) {
    try (Session segue = Session.builder().appName("alerts").param("factor", 2).build()) {
      alerts(
              segue
                  .readStream()
                  .schema("sensor string, level double")
                  .option("maxFilesPerTrigger", 1)
                  .csv(args[0]))
          .writeStream()
          .format("console")
          .trigger(Trigger.availableNow())
          .start()
          .awaitTermination();
    }
  }

  static Dataset<Row> alerts(Dataset<Row> readings) {
    Column threshold = variable("usual").multiply(variable("factor"));
    Loop adapting =
        Loop.over(rows -> rows.withColumn("threshold", threshold))
            .var("usual", null)
            .update("usual", "(coalesce($usual, avg(level)) + avg(level)) / 2")
            .carry();
    return readings.loop(adapting).filter("level > threshold");
  }
}
