package dev.segue.integration.simulation;

import static java.util.Objects.requireNonNull;

import dev.segue.api.DataStreamWriter;
import dev.segue.api.Dataset;
import dev.segue.api.OutputMode;
import dev.segue.integration.simulation.graph.Choices;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** Where one output of a scenario goes. */
record Destination(String output, Kind kind, boolean isPartitioned) {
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
        ? new Destination(output, kind, false)
        : new Destination(output, kind, random.nextInt(3) == 0);
  }

  String folder() {
    return Scenario.OUTPUTS + "/" + output;
  }

  DataStreamWriter writer(Dataset rows, SimulatedProcess process, Observer observer) {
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
    DataStreamWriter writer =
        rows.writeStream().format(kind.name().toLowerCase(Locale.ROOT)).option("path", folder());

    return isPartitioned ? writer.partitionBy("key") : writer;
  }
}
