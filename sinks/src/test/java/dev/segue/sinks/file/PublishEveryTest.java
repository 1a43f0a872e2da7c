package dev.segue.sinks.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.formats.Compression;
import dev.segue.formats.json.JsonFileEncoder;
import dev.segue.sinks.spool.SpoolLimits;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.sink.Sink;
import dev.segue.spi.vector.Batch;
import dev.segue.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class PublishEveryTest extends FileSinkTestBase {
  private static final String HOURLY = ", 'publishEvery': '1h'";

  private Sink started(String options, long epoch, long lastCommitted) throws IOException {
    return recovered(options, epoch, lastCommitted + 1, List.of());
  }

  /** Starts a run as recovery does, with a batch in doubt if anything is staged. */
  private Sink recovered(String options, long epoch, long batchId, List<String> staged)
      throws IOException {
    Sink sink = sink(options);
    sink.start(new Sink.Run("query", epoch, batchId - 1, null));
    if (!staged.isEmpty()) {
      sink.commit(Sink.Commit.ofStaged(batchId, staged));
    }
    sink.discardUncommitted();
    return sink;
  }

  private List<String> stage(Sink sink, long batchId, Batch... tasks) throws IOException {
    List<String> staged = new ArrayList<>();
    for (Batch rows : tasks) {
      staged.addAll(stage(sink.writers().orElseThrow(), batchId, staged.size(), rows));
    }
    return staged;
  }

  private void commit(Sink sink, long batchId, Batch... tasks) throws IOException {
    sink.commit(Sink.Commit.ofStaged(batchId, stage(sink, batchId, tasks)));
  }

  private static List<Integer> below(int end) {
    return IntStream.range(0, end).boxed().toList();
  }

  /** All that stays out of sight for good is the last publication. */
  private void assertNothingIsLeft() throws IOException {
    assertThat(staged()).hasSizeLessThan(2).allMatch(file -> file.getParent().endsWith("log"));
  }

  @Test
  void rowsWaitForTheIntervalAndBecomeOneFileInEachFolder() throws IOException {
    Sink sink = started(HOURLY + BY_K, 1, -1);
    assertThat(sink.publishesAt()).isEmpty();
    Instant first = now;
    for (int batch = 0; batch < 12; batch++) {
      commit(sink, batch, rows(4 * batch, "a", "b"), rows(4 * batch + 2, "a", "b"));
      now = now.plusSeconds(1);
    }
    assertThat(visible()).isEmpty();
    assertThat(sink.publishesAt()).contains(first.plus(Duration.ofHours(1)));
    sink.publish();
    assertThat(sink.publishesAt()).isEmpty();
    assertThat(visible()).map(file -> file.getParent().toString()).containsExactly("k=a", "k=b");
    assertThat(ids())
        .isEqualTo(below(48).stream().sorted(Comparator.comparing(id -> id % 2)).toList());
    assertNothingIsLeft();
  }

  @Test
  void aRestartDoesNotPutOffWhatWaits() throws IOException {
    commit(started(HOURLY, 1, -1), 0, rows(0, "a"));
    Instant written =
        Files.getLastModifiedTime(folder.resolve("out").resolve(staged().get(0))).toInstant();
    now = written.plusSeconds(600);
    assertThat(started(", 'publishEvery': '15m'", 2, 0).publishesAt())
        .contains(written.truncatedTo(ChronoUnit.MILLIS).plusSeconds(900));
  }

  /** Two batches of two tasks each, and what the checkpoint knows of them. */
  private final class Batches {
    private long holder = 1;
    private long lastBatch = -1;
    private List<String> staged = List.of();

    void run(String options, long epoch) throws IOException {
      Sink sink =
          staged.isEmpty()
              ? started(options, epoch, -1)
              : recovered(options, epoch, lastBatch, staged);
      for (long batch = lastBatch + 1; batch < 2; batch++) {
        int id = 4 * (int) batch;
        List<String> names = stage(sink, batch, rows(id, "a", "b"), rows(id + 2, "b", "a"));
        if (epoch < holder) {
          break;
        }
        staged = names;
        lastBatch = batch;
        sink.commit(Sink.Commit.ofStaged(batch, names));
        sink.publish();
      }
      sink.publish();
      sink.discardUncommitted();
    }

    void takeOver(String options) throws IOException {
      storage = new LocalStorage();
      sink(options).check("query");
      sink(options).refuseIfAhead("query", lastBatch);
      run(options, ++holder);
    }
  }

  static Stream<Arguments> optionsBeforeAndAfter() {
    return Stream.of(
        Arguments.of(HOURLY, HOURLY),
        Arguments.of(HOURLY + BY_K, HOURLY + BY_K),
        Arguments.of(HOURLY + BY_K, ""),
        Arguments.of("", HOURLY));
  }

  @ParameterizedTest
  @MethodSource("optionsBeforeAndAfter")
  void writesEachRowOnceWhereverItCrashesOrThePowerIsCut(String before, String after)
      throws IOException {
    Path top = folder;
    boolean crashed = true;
    for (int moment = 0; crashed; moment++) {
      for (boolean cutsPower : List.of(false, true)) {
        folder = Files.createDirectory(top.resolve(moment + "-" + cutsPower));
        CrashingStorage crashing = new CrashingStorage(moment);
        storage = crashing;
        Batches batches = new Batches();
        try {
          batches.run(before, 1);
          crashed = false;
        } catch (CrashingStorage.Crash e) {
          assertThat(below(4 * (int) (batches.lastBatch + 1))).containsAll(ids());
        }
        if (cutsPower) {
          crashing.undoDeletes();
        }
        batches.takeOver(after);
        assertThat(ids()).as("moment %d", moment).containsExactlyInAnyOrderElementsOf(below(8));
        assertNothingIsLeft();
      }
    }
  }

  @ParameterizedTest
  @MethodSource("optionsBeforeAndAfter")
  void writesEachRowOnceWhereverAStaleRunWakes(String before, String after) throws IOException {
    Path top = folder;
    boolean replaced = true;
    for (int moment = 0; replaced; moment++) {
      folder = Files.createDirectory(top.resolve("run-" + moment));
      Batches batches = new Batches();
      storage = new CrashingStorage(moment, () -> batches.takeOver(after));
      try {
        batches.run(before, 1);
      } catch (NoSuchFileException e) {
        assertThat(batches.holder).as("only a stale run may miss its files").isEqualTo(2);
      }
      replaced = batches.holder > 1;
      assertThat(ids()).as("moment %d", moment).containsExactlyInAnyOrderElementsOf(below(8));
    }
  }

  @Test
  void aRunGoesOnWhereverAStaleOnePublishesUnderIt() throws IOException {
    Path top = folder;
    AtomicBoolean met = new AtomicBoolean(true);
    for (int moment = 0; met.getAndSet(false); moment++) {
      folder = Files.createDirectory(top.resolve("run-" + moment));
      storage = new LocalStorage();
      Sink stale = started(HOURLY, 1, -1);
      commit(stale, 0, rows(0, "a"));
      storage =
          new CrashingStorage(
              moment,
              () -> {
                met.set(true);
                stale.publish();
                stale.discardUncommitted();
              });
      Sink sink = started(HOURLY, 2, 0);
      commit(sink, 1, rows(1, "a"), rows(2, "a"));
      sink.publish();
      assertThat(ids()).as("moment %d", moment).isEqualTo(below(3));
    }
  }

  @Test
  void rowsKeepTheirColumnsAndOrderWhenTheJobChanges() throws IOException {
    commit(started(HOURLY, 1, -1), 0, rows(0, "a"));
    schema = TypeParser.parseSchema("id bigint, `odd name` array<double>");
    commit(started(HOURLY, 2, 0), 1, Batch.of(schema, List.of(List.of(1L, List.of(0.5)))));
    schema = SCHEMA;
    Sink sink = started("", 3, 1);
    assertThat(sink.publishesAt().orElseThrow()).isBeforeOrEqualTo(now);
    commit(sink, 2, rows(2, "b"));
    assertThat(lines())
        .containsExactly(
            "{\"id\":0,\"k\":\"a\"}", "{\"id\":1,\"odd name\":[0.5]}", "{\"id\":2,\"k\":\"b\"}");
  }

  @Test
  void refusesACheckpointThatIsBehindTheRowsThatWaitOrWerePublished() throws IOException {
    Sink sink = started(HOURLY, 1, -1);
    commit(sink, 0, rows(0, "a"));
    commit(sink, 1, rows(1, "a"));
    for (int publications = 0; publications < 2; publications++) {
      sink("").refuseIfAhead("query", 1);
      assertThatThrownBy(() -> sink("").refuseIfAhead("query", 0))
          .hasMessageContaining("`out` is ahead of the checkpoint: it already got batch 1")
          .hasMessageNotContaining("delete");
      sink.publish();
    }
  }

  @Test
  void doesNotBringBackAFileThatAReaderTook() throws IOException {
    Sink sink = started(HOURLY, 1, -1);
    List<String> staged = stage(sink, 0, rows(0, "a"));
    sink.commit(Sink.Commit.ofStaged(0, staged));
    sink.publish();
    Files.delete(folder.resolve("out").resolve(visible().get(0)));
    recovered(HOURLY, 2, 0, staged).publish();
    assertThat(visible()).isEmpty();
  }

  @Test
  void namesAWaitingFileThatIsDamaged() throws IOException {
    Sink sink = started(HOURLY, 1, -1);
    commit(sink, 0, rows(0, "a"));
    Path file = folder.resolve("out").resolve(staged().get(0));
    byte[] whole = Files.readAllBytes(file);
    for (int at = 0; at < whole.length; at++) {
      byte[] flipped = whole.clone();
      flipped[at] ^= 0x40;
      for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, at))) {
        Files.write(file, damaged);
        assertThatThrownBy(sink::publish).hasMessageContainingAll(file.toString(), "damaged");
      }
    }
    Files.write(file, whole);
    sink.publish();
    assertThat(ids()).containsExactly(0);
    assertNothingIsLeft();
  }

  @Test
  void endsFilesAtTheirSizeAndKeepsToItsLimits() throws IOException {
    FileSinkOptions options =
        new FileSinkOptions("out", List.of(new ColumnName("k")), null, false, Duration.ofHours(1));
    Sink sink =
        new FileSink(
            "json",
            options,
            new JsonFileEncoder(Compression.NONE),
            new Context(),
            new SpoolLimits(100_000, 20, 7, 5000));
    sink.start(new Sink.Run("query", 1, -1, null));
    String[] keys = IntStream.range(0, 2000).mapToObj(id -> "v" + id % 2).toArray(String[]::new);
    for (int batch = 0; batch < 20; batch++) {
      commit(sink, batch, rows(batch * keys.length, keys));
      assertThat(sink.publishesAt().orElseThrow().isAfter(now)).isEqualTo(batch < 19);
    }
    sink.publish();
    assertThat(visible())
        .map(file -> file.getParent().toString())
        .containsExactly("k=v0", "k=v0", "k=v1", "k=v1");
    assertThat(ids())
        .isEqualTo(below(40_000).stream().sorted(Comparator.comparing(id -> id % 2)).toList());
  }

  @ParameterizedTest
  @CsvSource({"6, 1000000000, true", "1, 1000000000, false", "1, 10000, true"})
  void tasksShareTheRowsByPartitionAndDivideOnlyALargeOne(
      int partitions, long fileBytes, boolean isShared) throws IOException {
    parallelism = 3;
    FileSinkOptions options =
        new FileSinkOptions("out", List.of(new ColumnName("k")), null, false, Duration.ofHours(1));
    Sink sink =
        new FileSink(
            "json",
            options,
            new JsonFileEncoder(Compression.NONE),
            new Context(),
            new SpoolLimits(fileBytes, 100, 7, 5000));
    sink.start(new Sink.Run("query", 1, -1, null));
    String[] keys =
        IntStream.range(0, 3000).mapToObj(id -> "v" + id % partitions).toArray(String[]::new);
    for (int batch = 0; batch < 20; batch++) {
      commit(sink, batch, rows(batch * keys.length, keys));
    }
    sink.publish();

    assertThat(tasksRun > 1).isEqualTo(isShared);
    assertThat(visible().size() > partitions).isEqualTo(fileBytes == 10_000);
    assertThat(ids())
        .isEqualTo(
            below(60_000).stream().sorted(Comparator.comparing(id -> id % partitions)).toList());
    assertNothingIsLeft();
  }
}
