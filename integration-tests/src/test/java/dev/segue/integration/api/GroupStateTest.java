package dev.segue.integration.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.Dataset;
import dev.segue.api.Encoders;
import dev.segue.api.GroupStateTimeout;
import dev.segue.api.KeyValueGroupedDataset;
import dev.segue.api.OutputMode;
import dev.segue.api.Session;
import dev.segue.api.StatefulProcessorWithInitialState;
import dev.segue.api.TTLConfig;
import dev.segue.api.TimeMode;
import dev.segue.api.TimerValues;
import dev.segue.api.Trigger;
import dev.segue.api.ValueState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code SparkGuideTest} leaves out of {@code mapGroupsWithState} and initial state. */
class GroupStateTest {
  private final Session segue = Session.builder().threads(3).build();

  @TempDir Path folder;

  @AfterEach
  void closeSession() {
    segue.close();
  }

  static final class Sum extends StatefulProcessorWithInitialState<Long, Long, Long, Long> {
    private transient ValueState<Long> sum;

    @Override
    public void init(OutputMode outputMode, TimeMode timeMode) {
      sum = getHandle().getValueState("sum", Encoders.LONG(), TTLConfig.NONE());
    }

    @Override
    public void handleInitialState(Long key, Long initial, TimerValues times) {
      sum.update((sum.exists() ? sum.get() : 0) + initial);
    }

    @Override
    public Iterator<Long> handleInputRows(Long key, Iterator<Long> rows, TimerValues times) {
      rows.forEachRemaining(row -> handleInitialState(key, row, times));
      return List.of(sum.get()).iterator();
    }
  }

  @Test
  void initialStateCountsOnceAcrossBatchesAndRuns() throws IOException {
    add("1", "17");
    add("101", "42");
    List<Long> sums = new ArrayList<>();
    for (int run = 0; run < 2; run++) {
      numbers()
          .transformWithState(
              new Sum(),
              TimeMode.None(),
              OutputMode.Update(),
              byLastDigits(
                  segue.createDataset(LongStream.range(0, 200).boxed().toList(), Encoders.LONG())),
              Encoders.LONG(),
              Encoders.LONG())
          .writeStream()
          .option("checkpointLocation", folder.resolve("checkpoint"))
          .foreachBatch((Dataset<Long> batch, Long id) -> sums.addAll(batch.collectAsList()))
          .trigger(Trigger.availableNow())
          .start()
          .awaitTermination();
      add("201", "99");
    }
    assertThat(sums).containsExactlyInAnyOrder(103L, 151L, 204L, 226L, 405L, 397L);
  }

  @Test
  void initialStateIsRefusedUnlessItIsOneRowOfATableForEachKey() throws IOException {
    add("1");
    assertThatThrownBy(() -> from(numbers())).hasMessageContaining("the initial state is a stream");
    assertThatThrownBy(
            () -> run(from(byLastDigits(segue.createDataset(List.of(7L, 107L), Encoders.LONG())))))
        .hasMessageContaining("several rows with the key 7");
  }

  @Test
  void aCheckedExceptionIsTheCause() throws IOException {
    add("1");
    assertThatThrownBy(
            () ->
                run(
                    numbers()
                        .<Long, Long>mapGroupsWithState(
                            (key, rows, state) -> {
                              throw new IOException("no luck");
                            },
                            Encoders.LONG(),
                            Encoders.LONG())))
        .hasMessageContaining("the function threw java.io.IOException: no luck")
        .hasCauseExactlyInstanceOf(IOException.class);
  }

  @Test
  void aTimeoutNeedsItsKindOfTime() throws IOException {
    add("1");
    assertThatThrownBy(
            () ->
                run(
                    numbers()
                        .<Long, Long>mapGroupsWithState(
                            (key, rows, state) -> {
                              state.setTimeoutDuration(5);
                              return key;
                            },
                            Encoders.LONG(),
                            Encoders.LONG())))
        .hasMessageContaining("needs GroupStateTimeout.ProcessingTimeTimeout()");
  }

  @Test
  void finishingTimesEveryKeyOutOnce() throws IOException {
    add("1", "2");
    segue
        .readStream()
        .text(folder.resolve("in").toString())
        .selectExpr("timestamp_seconds(cast(value as long)) as at")
        .withWatermark("at", "1 hour")
        .groupByKey(row -> row.getInstant("at").getEpochSecond(), Encoders.LONG())
        .<Long, String>mapGroupsWithState(
            (key, rows, state) -> {
              state.setTimeoutTimestamp(key * 1000);
              return key + " " + state.hasTimedOut();
            },
            Encoders.LONG(),
            Encoders.STRING(),
            GroupStateTimeout.EventTimeTimeout())
        .writeStream()
        .format("memory")
        .queryName("calls")
        .trigger(Trigger.finish())
        .start()
        .awaitTermination();
    assertThat(segue.table("calls").as(Encoders.STRING()).collectAsList())
        .containsExactlyInAnyOrder("1 false", "2 false", "1 true", "2 true");
  }

  private Dataset<Long> from(KeyValueGroupedDataset<Long, Long> initial) {
    return numbers()
        .mapGroupsWithState(
            (key, rows, state) -> key,
            Encoders.LONG(),
            Encoders.LONG(),
            GroupStateTimeout.NoTimeout(),
            initial);
  }

  private static void run(Dataset<Long> results) {
    results
        .writeStream()
        .format("memory")
        .queryName("results")
        .trigger(Trigger.availableNow())
        .start()
        .awaitTermination();
  }

  private KeyValueGroupedDataset<Long, Long> numbers() {
    return byLastDigits(
        segue
            .readStream()
            .option("maxFilesPerTrigger", 1)
            .text(folder.resolve("in").toString())
            .selectExpr("cast(value as long)")
            .as(Encoders.LONG()));
  }

  private static KeyValueGroupedDataset<Long, Long> byLastDigits(Dataset<Long> numbers) {
    return numbers.groupByKey(number -> number % 100, Encoders.LONG());
  }

  private void add(String... lines) throws IOException {
    Files.write(Files.createDirectories(folder.resolve("in")).resolve(lines[0]), List.of(lines));
  }
}
