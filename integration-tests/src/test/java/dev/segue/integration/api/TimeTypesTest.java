package dev.segue.integration.api;

import static dev.segue.api.Functions.expr;
import static dev.segue.testkit.Harness.harness;
import static dev.segue.testkit.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.api.Dataset;
import dev.segue.api.OutputMode;
import dev.segue.api.Row;
import dev.segue.api.Trigger;
import dev.segue.testkit.MemoryStream;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Intervals keep their fields, and timestamps without a zone gain none. */
class TimeTypesTest extends SessionTestBase {
  private static final String COLUMNS =
      "gap interval day, term interval year to month, t timestamp_ntz";
  private static final LocalDateTime MORNING = LocalDateTime.parse("2025-01-31T08:05:00.25");

  record Stay(LocalDateTime t, Period term, Duration gap) {}

  @Test
  void fieldsSurviveColumnsAndState() {
    MemoryStream dates = stream("a date, b date");
    Dataset<Row> totals =
        dates
            .withColumn("gap", expr("a - b"))
            .agg(expr("sum(gap) as total"), expr("max(a) as last"))
            .selectExpr("cast(total as int)", "last + total");
    harness(totals)
        .outputMode(OutputMode.COMPLETE)
        .add(dates, row("2025-01-31", "2025-01-01"))
        .runBatch()
        .expect(row(30, "2025-03-02"))
        .restart()
        .add(dates, row("2025-01-03", "2025-01-01"))
        .runBatch()
        .expect(row(32, "2025-03-04"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "csv", "parquet"})
  void filesGiveBackWhatWasWritten(String format) {
    save(stream(COLUMNS).addData(row(Duration.ofDays(-30), Period.of(1, 2, 0), MORNING)), format);
    assertThat(collect(segue.readStream().format(format).schema(COLUMNS).load(path("out"))))
        .containsExactly(row(Duration.ofDays(-30), Period.of(1, 2, 0), MORNING));
  }

  @Test
  void parquetStatesTheTypesAtAnyDepth() {
    Dataset<Row> written =
        stream(COLUMNS)
            .addData(row(Duration.ofDays(3), Period.ofYears(1), MORNING))
            .selectExpr("*", "array(struct(*)) as nested", "map(gap, term) as terms");
    save(written, "parquet");
    Dataset<Row> read = segue.readStream().parquet(path("out"));
    assertThat(read.schema().toDDL()).isEqualTo(written.schema().toDDL());
    assertThat(collect(read)).isEqualTo(collect(written));
    assertThat(collect(segue.readStream().schema("gap bigint, t timestamp").parquet(path("out"))))
        .containsExactly(row(259_200_000_000L, MORNING.toInstant(ZoneOffset.UTC)));
  }

  @Test
  void aSourcesTimeZoneLeavesALocalTimeAlone() {
    write("in/a.csv", "t,ts,gap", "2025-01-31 08:05:00.25,2025-01-01 13:00:00,PT720H");
    assertThat(
            collect(
                segue
                    .readStream()
                    .schema("t timestamp_ntz, ts timestamp, gap interval day")
                    .option("timeZone", "Europe/Berlin")
                    .csv(path("in"))))
        .containsExactly(row(MORNING, NOON, Duration.ofDays(30)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"t\": \"2025-01-31T08:05:00+02:00\"}",
        "{\"t\": 2025}",
        "{\"gap\": \"PT36H\"}",
        "{\"term\": \"P1M1D\"}"
      })
  void aValueThatItsTypeWouldChangeIsABadRecord(String record) {
    write("in/a.json", record);
    harness(segue.readStream().schema(COLUMNS).json(path("in")))
        .expectFailure("a.json", "does not fit");
  }

  @Test
  void windowsOverLocalTimesAreLocal() {
    MemoryStream stays = MemoryStream.create(segue, Stay.class);
    Dataset<Row> counts =
        stays
            .withWatermark("t", "1 minute")
            .groupBy(expr("window(t, '1 hour')"))
            .count()
            .select("window.start", "count");
    stays.addData(
        new Stay(MORNING, Period.ZERO, Duration.ZERO),
        new Stay(MORNING.plusHours(2), Period.ZERO, Duration.ZERO));
    assertThat(collect(counts)).containsExactly(row(LocalDateTime.parse("2025-01-31T08:00"), 1L));
  }

  @Test
  void aWatermarkPassesThroughARecordsLocalTime() {
    record Visit(LocalDateTime t) {}
    Dataset<Row> visits =
        stream("t timestamp")
            .addData(row(at(0)), row(at(120)))
            .withWatermark("t", "1 minute")
            .as(Visit.class)
            .map(visit -> visit, Visit.class)
            .toDF();
    assertThat(collect(visits.groupBy(expr("window(t, '1 hour')")).count().select("count")))
        .containsExactly(row(1L));
  }

  @Test
  void recordsHoldThem() {
    Dataset<Row> stays =
        stream(COLUMNS).addData(row(Duration.ofDays(3), Period.ofMonths(14), MORNING));
    assertThat(collect(stays.as(Stay.class).map(stay -> stay, Stay.class).toDF()))
        .containsExactly(row(MORNING, Period.of(1, 2, 0), Duration.ofDays(3)));
  }

  @Test
  void pythonHoldsThem() {
    String file =
        write(
            "later.py",
            "import datetime",
            "from segue import Operator",
            "class Later(Operator):",
            "    def process_row(self, row):",
            "        day = datetime.timedelta(days=1)",
            "        yield dict(term=row['term'] + 1, gap=row['gap'] * 2, t=row['t'] + day)");
    assertThat(
            collect(
                stream(COLUMNS)
                    .addData(row(Duration.ofDays(3), Period.ofMonths(11), MORNING))
                    .python(file, "Later")))
        .containsExactly(row(Duration.ofDays(6), Period.ofYears(1), MORNING.plusDays(1)));
  }

  private void save(Dataset<Row> rows, String format) {
    rows.writeStream()
        .format(format)
        .option("checkpointLocation", path("checkpoint"))
        .trigger(Trigger.AvailableNow())
        .start(path("out"))
        .awaitTermination();
  }
}
