package dev.segue.integration.simulation;

import static java.util.Objects.requireNonNull;

import dev.segue.api.DataStreamWriter;
import dev.segue.api.Dataset;
import dev.segue.api.OutputMode;
import dev.segue.api.Row;
import dev.segue.integration.simulation.graph.Choices;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * Where one output of a scenario goes.
 *
 * @param publishEvery how long committed rows wait out of sight, if they do
 */
record Destination(String output, Kind kind, boolean isPartitioned, @Nullable String publishEvery) {
  enum Kind {
    JSON,
    PARQUET,
    FUNCTION
  }

  static Destination draw(Random random, String output, OutputMode mode) {
    Kind kind =
        mode == OutputMode.COMPLETE
            ? Kind.FUNCTION
            : Choices.oneOf(
                random, Kind.JSON, Kind.JSON, Kind.PARQUET, Kind.PARQUET, Kind.FUNCTION);
    return kind == Kind.FUNCTION
        ? new Destination(output, kind, false, null)
        : new Destination(
            output,
            kind,
            random.nextInt(3) == 0,
            Choices.oneOf(random, null, null, null, "500ms", "2s", "1h"));
  }

  String folder() {
    return Scenario.OUTPUTS + "/" + output;
  }

  DataStreamWriter<Row> writer(Dataset<Row> rows, SimulatedProcess process, Observer observer) {
    if (kind == Kind.FUNCTION) {
      return rows.writeStream()
          .foreachBatch(
              (batch, batchId) -> {
                List<String> lines =
                    batch.collectAsList().stream()
                        .map(row -> requireNonNull(row.getString("line")))
                        .toList();
                process.run(
                    "deliver batch " + batchId + " of " + output,
                    SimulatedProcess.Access.READ,
                    () -> observer.deliver(output, batchId, lines));
              });
    }
    DataStreamWriter<Row> writer =
        rows.writeStream().format(kind.name().toLowerCase(Locale.ROOT)).option("path", folder());

    if (publishEvery != null) {
      writer.option("publishEvery", publishEvery);
    }
    return isPartitioned ? writer.partitionBy("key") : writer;
  }
}
