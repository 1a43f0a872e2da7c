package dev.segue.integration.api;

import static dev.segue.testkit.Harness.harness;

import dev.segue.api.Dataset;
import dev.segue.api.Row;
import dev.segue.api.Session;
import dev.segue.testkit.Harness;
import dev.segue.testkit.MemoryStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a session and a folder of its own. */
abstract class SessionTestBase {
  static final Instant NOON = Instant.parse("2025-01-01T12:00:00Z");

  final Session segue = Session.builder().threads(2).build();

  @TempDir Path folder;

  @AfterEach
  void closeSession() {
    segue.close();
  }

  static Instant at(int minutesPastNoon) {
    return NOON.plus(Duration.ofMinutes(minutesPastNoon));
  }

  MemoryStream stream(String schema) {
    return MemoryStream.create(segue, schema);
  }

  String path(String name) {
    return folder.resolve(name).toString();
  }

  String write(String name, String... lines) {
    try {
      Files.createDirectories(folder.resolve(name).getParent());
      return Files.write(folder.resolve(name), List.of(lines)).toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** All that a stream gives for what is available now. */
  static List<Row> collect(Dataset<Row> stream) {
    try (Harness harness = harness(stream)) {
      return harness.runAll().output();
    }
  }
}
