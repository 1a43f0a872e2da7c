package dev.segue.integration.delta;

import dev.segue.api.DataStreamReader;
import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.api.Session;
import dev.segue.api.Trigger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a session and a table, in a folder whose name a URI would have to escape. */
abstract class DeltaTestBase {
  final Session session = Session.builder().threads(2).build();
  Path folder;
  HandWrittenTable table;

  @BeforeEach
  void placeTable(@TempDir Path temporary) {
    folder = temporary;
    table = new HandWrittenTable(folder.resolve("a table #1 %41"));
  }

  @AfterEach
  void closeSession() {
    session.close();
  }

  DataStreamReader reader() {
    return session.readStream().format("delta").option("path", table.root());
  }

  /** The rows that are new since the last call. */
  List<Row> follow(Dataset<Row> stream) {
    return run(stream, "following");
  }

  /** All rows of the table's newest version. */
  List<Row> snapshot() {
    return run(reader().load(), UUID.randomUUID().toString());
  }

  List<Row> run(Dataset<Row> stream, String checkpoint) {
    List<Row> rows = new ArrayList<>();
    stream
        .writeStream()
        .option("checkpointLocation", folder.resolve(checkpoint))
        .foreachBatch((batch, batchId) -> rows.addAll(batch.collectAsList()))
        .trigger(Trigger.availableNow())
        .start()
        .awaitTermination();
    return rows;
  }

  static List<Long> ids(List<Row> rows) {
    return rows.stream().map(row -> ((Number) row.get("id")).longValue()).toList();
  }
}
