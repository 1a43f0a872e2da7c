package dev.segue.cli;

import static java.util.Objects.requireNonNull;

import dev.segue.cli.terminal.Terminal;
import dev.segue.storage.StoragePaths;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.channels.Selector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.slf4j.LoggerFactory;
import org.xerial.snappy.OSInfo;

/**
 * Runs a few small jobs in an empty folder. The launcher has the JVM archive the classes that they
 * load, and later starts map that archive.
 */
public final class Training {
  private static final String DEDUPLICATE =
      """
      params: {least: 0}
      from:
        followedBy:
          - name: history
            json: {path: "${env:SEGUE_TRAINING}/in", schema: "id string, n bigint, ts timestamp, amount double"}
            export: {cut: max(ts) - interval 10 minutes}
          - csv: {path: in.csv}
      steps:
        - filter: amount >= $least and id is not null
        - watermark: {column: ts, delay: 10 minutes}
        - dropDuplicatesWithinWatermark: {keys: [id]}
      to: {parquet: {path: rows}}
      checkpoint: first
      trigger: availableNow
      """;
  private static final String AGGREGATE =
      """
      from: {parquet: {path: rows}}
      steps:
        - withColumn: {twice: cast(n * 2 as int)}
        - select: [upper(id) as id, ts, amount, twice]
        - watermark: {column: ts, delay: 1m}
        - aggregate: {groupBy: ["window(ts, '1 minute')", id], compute: {n: count(*), total: sum(amount)}}
      to: {json: {path: totals}}
      checkpoint: second
      trigger: availableNow
      """;

  private static final String QUERY =
      """
      streams:
        events: {parquet: {path: rows}}
      from:
        sql: |
          with timed as (select * from events watermark ts delay of interval 1 minute)
          select a.id, date_format(b.ts, 'yyyy-MM-dd') as day, case when b.n > 1 then b.most end as most
          from timed a
            join (select id, window.end as ts, count(distinct n) as n, max(amount) as most
                  from timed group by id, window(ts, '1 minute')) b
            on a.id = b.id and a.ts between b.ts - interval 1 minute and b.ts
          where a.id like 'k%'
      to: {parquet: {path: best}}
      checkpoint: third
      """;

  private static final Pattern ARCHIVED_JARS =
      Pattern.compile("(kafka-clients|segue-(kafka|execution|spi))-.*");
  private static final Pattern ARCHIVED_CLASSES =
      Pattern.compile(
          "(?!.*(JsonConverter|clients/.*(Share|Streams)))(dev/segue|org/apache/kafka/(clients|common))/[^-]*\\.class");

  private Training() {}

  /** Takes the folder from {@code SEGUE_TRAINING}. */
  public static void main(String[] unused) throws IOException {
    Path folder = Path.of(requireNonNull(System.getenv("SEGUE_TRAINING")));
    StringBuilder json = new StringBuilder();
    for (int i = 10; i < 60; i++) {
      json.append(
          "{\"id\": \"k"
              + i % 30
              + "\", \"n\": "
              + i
              + ", \"ts\": \"2025-01-01T10:"
              + i
              + ":00Z\", \"amount\": 1.5}\n");
    }
    Files.writeString(Files.createDirectory(folder.resolve("in")).resolve("1.json"), json);
    Files.writeString(
        folder.resolve("in.csv"), "id,n,ts,amount\nlast,1,2025-01-01T11:00:00Z,2.5\n");
    String first = Files.writeString(folder.resolve("first.yaml"), DEDUPLICATE).toString();
    String second = Files.writeString(folder.resolve("second.yaml"), AGGREGATE).toString();

    String third = Files.writeString(folder.resolve("third.yaml"), QUERY).toString();

    Main main = new Main(Terminal.install(), StopSignals.OF_PROCESS);
    for (List<String> words :
        List.of(
            List.of("preview", first),
            List.of("run", first, "--progress", folder + "/progress.json"),
            List.of("check", second),
            List.of("run", second),
            List.of("run", second, "--finish"),
            List.of("run", third, "--finish"),
            List.of("status", folder + "/first", "--json"),
            List.of("schema", folder + "/in"))) {
      main.run(words);
    }
    loadKafkaClient();
    unpackSnappy(folder.resolve("snappy"));
    System.exit(ExitStatus.DONE);
  }

  /** The launcher uses it only if it is executable, which it is not on a {@code noexec} mount. */
  private static void unpackSnappy(Path file) throws IOException {
    String resource =
        "native/"
            + OSInfo.getNativeLibFolderPathForCurrentOS()
            + "/"
            + System.mapLibraryName("snappyjava");
    try (InputStream library = OSInfo.class.getResourceAsStream(resource)) {
      Files.copy(requireNonNull(library), file);
    }
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
  }

  /** Training has no broker to talk to, so what a job with Kafka needs is loaded by name. */
  private static void loadKafkaClient() throws IOException {
    // Each client registers with JMX, and opens a selector.
    ManagementFactory.getPlatformMBeanServer();
    Selector.open().close();
    load("org/apache/kafka/common/protocol/Errors.class", true);
    for (String path : System.getProperty("java.class.path").split(File.pathSeparator)) {
      if (ARCHIVED_JARS.matcher(StoragePaths.name(path)).matches()) {
        try (ZipFile jar = new ZipFile(path)) {
          jar.stream()
              .map(ZipEntry::getName)
              .filter(ARCHIVED_CLASSES.asMatchPredicate())
              .forEach(file -> load(file, false));
        }
      }
    }
  }

  private static void load(String file, boolean initializes) {
    try {
      Class.forName(
          file.replace(".class", "").replace('/', '.'),
          initializes,
          Training.class.getClassLoader());
    } catch (ClassNotFoundException | LinkageError e) {
      LoggerFactory.getLogger(Training.class).debug("{} needs an optional library", file, e);
    }
  }
}
