package dev.segue.examples;

import static dev.segue.testkit.Harness.harness;
import static dev.segue.testkit.Harness.row;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.api.Session;
import dev.segue.testkit.Harness;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LookingBackTest {
  private final Session segue = Session.builder().build();

  @TempDir Path folder;

  @AfterEach
  void closeSession() {
    segue.close();
  }

  @Test
  void anOrderGetsThePriceOfItsDay() throws Exception {
    finish("prices", "id int, total double")
        .expect(row(1, 20.0), row(2, null), row(3, 25.0), row(4, 12.0), row(5, 31.0));
  }

  @Test
  void aCardThatSpendsTooMuchInAnHourRaisesAnAlert() throws Exception {
    Row alert = row("a", "2025-01-01T09:50:00Z", 200, 1100, "2025-01-01T09:20:00Z");
    finish("spending", "card string, ts timestamp, amount int, spent bigint, previous timestamp")
        .expect(alert);
    Dataset<Row> payments =
        segue
            .readStream()
            .schema("card string, ts timestamp, amount int")
            .csv(folder + "/payments");
    harness(Spending.alerts(payments, 1000)).runAll().expect(alert);
  }

  @Test
  void eachHourHasItsBiggestSpender() throws Exception {
    finish("biggest", "card string, total int").expect(row("a", 1100), row("b", 900));
  }

  private Harness finish(String example, String columns) throws Exception {
    Command.copyExample(example, folder);
    Command.segue(folder, "run", "job.yaml", "--finish");
    return harness(segue.readStream().schema(columns).json(folder + "/out")).runAll();
  }
}
