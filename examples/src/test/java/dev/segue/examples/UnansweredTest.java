package dev.segue.examples;

import static dev.segue.testkit.Harness.harness;
import static dev.segue.testkit.Harness.row;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.api.Session;
import dev.segue.testkit.MemoryStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UnansweredTest {
  private static final String COLUMNS = "id string, ts timestamp";

  @Test
  void theJobFileFindsTheUnpaidOrder(@TempDir Path folder) throws Exception {
    Command.copyExample("unanswered", folder);
    Command.segue(folder, "run", "job.yaml");
    try (Session segue = Session.builder().build()) {
      harness(segue.readStream().schema("id int").json(folder + "/out")).runAll().expect(row(2));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"memory", "rocksdb"})
  void requestsAndRepliesWaitForEachOtherAcrossRestarts(String store) {
    try (Session segue = Session.builder().stateStore(store).build()) {
      MemoryStream orders = MemoryStream.create(segue, COLUMNS);
      MemoryStream payments = MemoryStream.create(segue, COLUMNS);
      harness(unpaid(orders.withWatermark("ts", "1 hour"), payments.withWatermark("ts", "1 hour")))
          .add(orders, at("paid", 0), at("slow", 0), at("never", 1))
          .add(payments, at("early", 20), at("never", 0))
          .runAll()
          .restart()
          .add(orders, at("early", 15), at("last", 200))
          .add(payments, at("paid", 10), at("slow", 11))
          .runAll()
          .expect()
          .restart()
          .add(payments, at("other", 200))
          .runAll()
          .expect(at("slow", 0), at("never", 1));
    }
  }

  @Test
  void bothInputsNeedAWatermark() {
    try (Session segue = Session.builder().build()) {
      Dataset<Row> orders = MemoryStream.create(segue, COLUMNS).withWatermark("ts", "1 hour");
      harness(unpaid(orders, MemoryStream.create(segue, COLUMNS)))
          .expectFailure("unanswered", "`watermark`");
    }
  }

  private static Dataset<Row> unpaid(Dataset<Row> orders, Dataset<Row> payments) {
    return orders.step("unanswered", payments, Map.of("key", "id", "within", "10 minutes"));
  }

  private static Row at(String id, int minute) {
    return row(id, Instant.ofEpochSecond(60L * minute));
  }
}
