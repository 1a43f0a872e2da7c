package dev.segue.examples;

import static dev.segue.api.Functions.avg;
import static dev.segue.api.Functions.coalesce;
import static dev.segue.api.Functions.col;
import static dev.segue.api.Functions.expr;
import static dev.segue.api.Functions.iff;
import static dev.segue.api.Functions.least;
import static dev.segue.api.Functions.lit;
import static dev.segue.api.Functions.not;
import static dev.segue.api.Functions.sum;
import static dev.segue.api.Functions.variable;

import dev.segue.api.Column;
import dev.segue.api.Dataset;
import dev.segue.api.Loop;
import dev.segue.api.Row;
import dev.segue.api.Session;
import dev.segue.api.Trigger;

/**
 * Splits each batch of points into two clusters, moving the centres until they settle. Its argument
 * is a folder of CSV files.
 */
public final class KMeans {
  private KMeans() {}

  public static void main(String[] args) {
    try (Session segue = Session.builder().appName("k-means").build()) {
      cluster(segue.readStream().schema("x double, y double").csv(args[0]))
          .writeStream()
          .format("console")
          .trigger(Trigger.availableNow())
          .start()
          .awaitTermination();
    }
  }

  static Dataset<Row> cluster(Dataset<Row> points) {
    Column cost = sum(least("toA", "toB"));
    Loop untilSettled =
        Loop.over(KMeans::assign)
            .var("ax", 0)
            .var("ay", 0)
            .var("bx", 1)
            .var("by", 1)
            .var("cost", null)
            .var("settled", false)
            .update("ax", moved("ax", "x", col("inA")))
            .update("ay", moved("ay", "y", col("inA")))
            .update("bx", moved("bx", "x", not(col("inA"))))
            .update("by", moved("by", "y", not(col("inA"))))
            .update("cost", cost)
            .update("settled", coalesce(variable("cost").minus(cost).lt(0.001), lit(false)))
            .repeatWhile(not(variable("settled")))
            .output("last");
    return points
        .loop(untilSettled)
        .select(col("x"), col("y"), iff(col("inA"), "a", "b").as("cluster"));
  }

  private static Dataset<Row> assign(Dataset<Row> points) {
    return points
        .withColumn("toA", expr("pow(x - $ax, 2) + pow(y - $ay, 2)"))
        .withColumn("toB", expr("pow(x - $bx, 2) + pow(y - $by, 2)"))
        .withColumn("inA", col("toA").leq(col("toB")));
  }

  /** A centre moves to the mean of its points, and stays if it has none. */
  private static Column moved(String centre, String axis, Column members) {
    return coalesce(avg(axis).filter(members), variable(centre));
  }
}
