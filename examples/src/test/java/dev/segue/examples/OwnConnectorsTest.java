package dev.segue.examples;

import static dev.segue.testkit.Harness.row;

import dev.segue.api.Row;
import dev.segue.examples.extending.CountsSink;
import dev.segue.examples.extending.NumbersSource;
import dev.segue.testkit.SinkContract;
import dev.segue.testkit.SourceContract;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples' own source and sink keep the contracts. */
class OwnConnectorsTest {
  @TempDir Path folder;

  @Test
  void numbersAreCountedOnce() {
    SourceContract.of(new NumbersSource(), Map.of("below", 3)).verify(row(0), row(1), row(2));
    SinkContract.of(new CountsSink(), Map.of("path", folder)).verifyCount(this::sumOfCounts);
  }

  @Test
  void numbersResumeInTheMiddle() {
    SourceContract.of(new NumbersSource(), Map.of("below", 10_000))
        .verify(IntStream.range(0, 10_000).mapToObj(n -> row(n)).toArray(Row[]::new));
  }

  private long sumOfCounts() throws IOException {
    long sum = 0;
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        sum += Long.parseLong(Files.readString(file).strip());
      }
    }
    return sum;
  }
}
