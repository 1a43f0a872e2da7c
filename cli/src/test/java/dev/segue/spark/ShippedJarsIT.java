package dev.segue.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** It stands in this module since only here are all of an installation's libraries known. */
class ShippedJarsIT {
  private static final List<String> IN_SPARK =
      List.of(
          "RoaringBitmap",
          "avro",
          "commons-codec",
          "commons-compress",
          "commons-io",
          "commons-lang3",
          "hadoop-client-api",
          "hadoop-client-runtime",
          "jackson-annotations",
          "jackson-core",
          "jackson-databind",
          "lz4-java",
          "rocksdbjni",
          "slf4j-api",
          "snappy-java",
          "xz",
          "zstd-jni");

  /** Spark has its own in their place. */
  private static final List<String> LOGGING = List.of("commons-logging", "slf4j-simple");

  private static final List<String> ANNOTATIONS =
      List.of("annotations", "error_prone_annotations", "javax.annotation-api", "jsr305");

  /** For the command line, its metrics, Iceberg's catalog and the reports of Delta's log. */
  private static final List<String> DRIVER_ONLY =
      List.of(
          "picocli",
          "HdrHistogram",
          "micrometer-.*",
          "prometheus-metrics-.*",
          "httpclient5",
          "httpcore5",
          "httpcore5-h2",
          "jackson-datatype-jdk8");

  @Test
  void everyLibraryIsShippedUnlessNoTaskCanMissIt() throws IOException {
    Pattern unneeded =
        Pattern.compile(
            Stream.of(IN_SPARK, LOGGING, ANNOTATIONS, DRIVER_ONLY)
                .flatMap(List::stream)
                .collect(joining("|", "(", ")-[0-9].*")));
    Path classPath = Path.of(System.getProperty("segue.root"), "cli/target/lib/run.classpath");
    List<String> jars =
        Stream.of(Files.readString(classPath).strip().split(File.pathSeparator))
            .map(jar -> new File(jar).getName())
            .toList();

    assertThat(jars).anyMatch(ShippedJars::includes);
    assertThat(jars)
        .filteredOn(jar -> !ShippedJars.includes(jar) && !unneeded.matcher(jar).matches())
        .as("Add these to ShippedJars, or to the list here that says why no task misses them")
        .isEmpty();
  }
}
