package dev.segue.sources.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.spi.source.Hold;
import dev.segue.spi.source.SourceContext;
import dev.segue.storage.FileInfo;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HoldTest {
  private static final String OPTIONS = "'path': 'in', 'schema': 'ts timestamp'";

  private SourceRun run;

  @BeforeEach
  void makeFolder(@TempDir Path folder) {
    run = new SourceRun(folder);
  }

  private SourceRun start(String format, String options) throws IOException {
    return format.equals("parquet")
        ? run.start(new ParquetSourceDefinition(), OPTIONS + options)
        : run.start(new JsonSourceDefinition(), OPTIONS + options);
  }

  private Path write(String format, String stem, int... seconds) throws IOException {
    List<Instant> times = IntStream.of(seconds).mapToObj(Instant::ofEpochSecond).toList();
    return format.equals("parquet")
        ? run.writeParquet("in/" + stem, "ts timestamp", times.stream().map(List::of).toList())
        : run.write(
            "in/" + stem,
            times.stream()
                .map(time -> "{\"ts\": \"" + time + "\"}\n")
                .collect(Collectors.joining()));
  }

  private static Hold notBefore(int second, String stem) {
    return new Hold.NotBefore(second * 1_000_000L, "in/" + stem);
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "parquet"})
  void holdsAtTheLeastTimeThatWaits(String format) throws IOException {
    write(format, "a", 30, 10);
    write(format, "b", 50);
    write(format, "c", 40, 20);
    write(format, "d", 60);
    start(format, ", 'maxFilesPerTrigger': 1");
    for (Hold expected :
        List.of(notBefore(10, "a"), notBefore(20, "c"), notBefore(20, "c"), notBefore(60, "d"))) {
      assertThat(run.hold()).isEqualTo(expected);
      run.batch();
    }
    assertThat(run.hold()).isEqualTo(Hold.NONE);
    assertThat(run.filesSurveyed).isEqualTo(format.equals("parquet") ? 0 : 4);

    write(format, "e", 5);
    run.source().refresh();
    assertThat(run.hold()).isEqualTo(notBefore(5, "e"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "parquet"})
  void keepsMovingInsideOneFileAndSurveysItOnce(String format) throws IOException {
    write(format, "a", IntStream.range(0, 100).toArray());
    for (int second = 0; second < 100; second += 10) {
      assertThat(start(format, ", 'maxRowsPerTrigger': 10").hold())
          .isEqualTo(notBefore(second, "a"));
      run.batch();
    }
    assertThat(run.filesSurveyed).isEqualTo(1);
    assertThat(run.durableFiles()).map(FileInfo::name).noneMatch(name -> name.startsWith("times"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"json", "parquet"})
  void neverPassesARowThatWaits(String format) throws IOException {
    Random random = new Random(11);
    List<Integer> waiting = new ArrayList<>();
    for (int file = 0; file < 15; file++) {
      int[] seconds = random.ints(1 + random.nextInt(30), 20 * file, 20 * file + 100).toArray();
      write(format, "part-" + file, seconds);
      IntStream.of(seconds).forEach(waiting::add);
    }
    while (!waiting.isEmpty()) {
      start(format, ", 'maxRowsPerTrigger': " + (1 + random.nextInt(12)));
      assertThat(((Hold.NotBefore) run.hold()).micros())
          .isBetween(0L, Collections.min(waiting) * 1_000_000L);
      waiting.subList(0, run.batch().size()).clear();
    }
  }

  @ParameterizedTest
  @CsvSource({"THIS_RUN, 9, 0", "THIS_RUN, 20, 12", "OPEN, 9, 1"})
  void surveysNothingIfTheNextBatchReadsAllThatWillEverWait(
      SourceContext.End end, int files, int surveyed) throws IOException {
    for (int file = 0; file < files; file++) {
      write("json", "part-" + (10 + file), IntStream.range(100 * file, 100 * file + 100).toArray());
    }
    run.end = end;
    run.targetRows = 100;
    int read = start("json", "").batch().size();

    assertThat(read).isEqualTo(800);
    assertThat(((Hold.NotBefore) run.hold()).micros())
        .isEqualTo(surveyed == 0 ? Long.MIN_VALUE : read * 1_000_000L);
    assertThat(run.filesSurveyed).isEqualTo(surveyed);
  }

  @Test
  void countsBadRecordsTowardsThePlaceInAFile() throws IOException {
    run.keepsRejects = true;
    run.write(
        "in/a", "{\"ts\": \"x\"}\n{\"ts\": \"y\"}\n{\"ts\": 20}\n{\"ts\": 10}\n{\"ts\": 30}\n");
    start("json", ", 'maxRowsPerTrigger': 2, 'timestampUnit': 'seconds'").batch();
    assertThat(run.hold()).isEqualTo(notBefore(10, "a"));
  }

  @Test
  void anUnreadableFileHoldsUntilItsTurn() throws IOException {
    write("parquet", "a", 10);
    run.write("in/b", "not Parquet at all");
    write("parquet", "c", 30);
    start("parquet", ", 'maxFilesPerTrigger': 1");
    assertThat(run.hold()).isEqualTo(new Hold.NotBefore(Long.MIN_VALUE, "in/b"));
    run.batch();
    write("parquet", "b", 20);
    assertThat(start("parquet", "").hold()).isEqualTo(notBefore(20, "b"));
  }

  @Test
  void surveysAFileAgainOnceItIsFixed() throws IOException {
    write("json", "a", 10);
    write("json", "b", 50);
    start("json", ", 'maxFilesPerTrigger': 1").hold();
    run.batch();
    write("json", "b", 50, 5);
    assertThat(start("json", "").hold()).isEqualTo(notBefore(5, "b"));
  }

  @Test
  void surveysAFileAgainUnderAnotherEncoding() throws IOException {
    run.keepsRejects = true;
    SourceRun.aged(run.write("in/a", "{\"ts\": \"1970-01-01T00:00:10Z\"}\n".getBytes(UTF_8)));
    assertThat(start("json", ", 'encoding': 'UTF-16BE'").hold()).isEqualTo(Hold.NONE);

    assertThat(start("json", "").hold()).isEqualTo(notBefore(10, "a"));
  }

  @Test
  void aTimeThatCannotBeKnownHoldsUntilTheEnd() throws IOException {
    write("json", "a", 10);
    assertThat(start("json", "").unpredictableHold())
        .isEqualTo(new Hold.NotBefore(Long.MIN_VALUE, "in/a"));
    run.drain();
    assertThat(run.unpredictableHold()).isEqualTo(Hold.NONE);
  }
}
