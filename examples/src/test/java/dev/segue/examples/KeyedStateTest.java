package dev.segue.examples;

import static dev.segue.testkit.Harness.harness;
import static dev.segue.testkit.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.api.Dataset;
import dev.segue.api.Encoders;
import dev.segue.api.OutputMode;
import dev.segue.api.Row;
import dev.segue.api.Session;
import dev.segue.api.StatefulProcessor;
import dev.segue.api.TTLConfig;
import dev.segue.api.TimeMode;
import dev.segue.api.TimerValues;
import dev.segue.api.ValueState;
import dev.segue.examples.extending.Silence;
import dev.segue.testkit.MemoryStream;
import dev.segue.testkit.ProcessorDriver;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyedStateTest {
  private static final Instant NOON = Instant.parse("2025-01-01T12:00:00Z");

  private final Session segue = Session.builder().build();

  static final class Total extends StatefulProcessor<String, Row, Long> {
    private transient ValueState<Long> total;

    @Override
    public void init(OutputMode outputMode, TimeMode timeMode) {
      total = getHandle().getValueState("total", Encoders.LONG(), TTLConfig.NONE());
    }

    @Override
    public Iterator<Long> handleInputRows(String card, Iterator<Row> rows, TimerValues times) {
      long sum = total.exists() ? total.get() : 0;
      while (rows.hasNext()) {
        sum += rows.next().getLong(1);
      }
      total.update(sum);
      return List.of(sum).iterator();
    }
  }

  @AfterEach
  void closeSession() {
    segue.close();
  }

  @Test
  void pythonAndJavaFindTheSameSilence(@TempDir Path folder) throws Exception {
    Command.copyExample("silence", folder);
    assertThat(Command.segue(folder, "run", "job.yaml")).isEmpty();
    Row silent = row("door", 2, NOON.plus(Duration.ofMinutes(7)));
    harness(
            segue
                .readStream()
                .schema("device string, seen int, since timestamp")
                .json(folder + "/out"))
        .runAll()
        .expect(silent);

    Dataset<Row> pings =
        segue.readStream().schema("device string, ts timestamp").csv(folder + "/pings");
    Dataset<Row> alerts =
        pings
            .withWatermark("ts", "1 minute")
            .groupBy("device")
            .operator(Silence.class, Map.of("quiet", "5 minutes"));
    harness(alerts).runAll().expect(silent);
  }

  @Test
  void aProcessorKeepsATotal() {
    MemoryStream payments = MemoryStream.create(segue, "card string, amount long");
    Dataset<Long> totals =
        payments
            .groupByKey(row -> row.getString("card"), Encoders.STRING())
            .transformWithState(new Total(), TimeMode.None(), OutputMode.Update(), Encoders.LONG());
    harness(totals.toDF())
        .add(payments, row("a", 1), row("a", 2))
        .runAll()
        .expect(row(3))
        .restart()
        .add(payments, row("a", 4), row("b", 5))
        .runAll()
        .expect(row(7), row(5));
  }

  @Test
  void theDriverNeedsNoQuery() {
    var driver = ProcessorDriver.of(new Total(), Encoders.STRING(), TimeMode.None());
    driver.valueState("total", "a").update(40L);
    assertThat(driver.process("a", row("a", 2))).containsExactly(42L);
  }
}
