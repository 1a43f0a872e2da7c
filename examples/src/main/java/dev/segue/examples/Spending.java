package dev.segue.examples;

import static dev.segue.api.Functions.col;
import static dev.segue.api.Functions.lag;
import static dev.segue.api.Functions.sum;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.api.Window;
import dev.segue.api.WindowSpec;
import java.time.Duration;

/** Finds the payments with which a card has spent more than a limit within an hour. */
public final class Spending {
  private Spending() {}

  /** Takes payments with the columns {@code card}, {@code ts} and {@code amount}. */
  public static Dataset<Row> alerts(Dataset<Row> payments, int limit) {
    WindowSpec byCard = Window.partitionBy("card").orderBy("ts");
    WindowSpec lastHour = byCard.rangeBetween(Duration.ofHours(-1), Duration.ZERO);
    return payments
        .withWatermark("ts", "1 minute")
        .select(
            col("*"),
            sum("amount").over(lastHour).as("spent"),
            lag("ts", 1).over(byCard).as("previous"))
        .filter(col("spent").gt(limit));
  }
}
