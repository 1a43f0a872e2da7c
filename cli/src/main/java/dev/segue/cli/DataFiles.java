package dev.segue.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.segue.cli.terminal.Terminal;
import dev.segue.cli.usage.Arguments;
import dev.segue.formats.compression.Codec;
import dev.segue.formats.compression.FileDecompressor;
import dev.segue.job.Job;
import dev.segue.job.Output;
import dev.segue.job.StreamPlan;
import dev.segue.job.Trigger;
import dev.segue.job.run.PlanSummary;
import dev.segue.job.run.RunOptions;
import dev.segue.sources.file.listing.Lister;
import dev.segue.sources.file.listing.TableLogs;
import dev.segue.spi.error.Failures;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.sink.OutputMode;
import dev.segue.spi.step.Component;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.storage.FileInfo;
import dev.segue.storage.InputFile;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import dev.segue.storage.StorageUnavailableException;
import dev.segue.storage.Stores;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file, folder, glob or table that the user named, and the format of what it holds.
 *
 * @param format the name of the source that reads it
 */
record DataFiles(String path, String format) {
  private static final int MOST_FILES = 50;
  private static final int SAMPLE_ROWS = 1000;
  private static final int HEAD_BYTES = 4096;
  private static final Map<String, String> FORMATS =
      Map.of(
          "parquet", "parquet", "parq", "parquet", "avro", "avro", "json", "json", "jsonl", "json",
          "ndjson", "json", "csv", "csv", "tsv", "csv");

  /** Tells the format by the first bytes of a file, and among the text formats by its name too. */
  static DataFiles of(Arguments arguments) {
    String path = arguments.operand();
    try (Storage storage = Stores.open(Map.of())) {
      String full = arguments.absolute(path);
      Optional<FileInfo> found = storage.stat(full);
      if (found.isEmpty() && full.matches(".*[*?\\[{].*")) {
        if (formatByName(full) != null) {
          return new DataFiles(full, requireNonNull(formatByName(full)));
        }
        found = storage.stat(full.replaceFirst("/[^/]*[*?\\[{].*", "/"));
      }
      Optional<String> table =
          found.isPresent() ? tableFormatOf(storage, found.get()) : Optional.empty();
      if (table.isPresent()) {
        return new DataFiles(full, table.get());
      }
      List<FileInfo> files = new ArrayList<>();
      collect(
          storage,
          found.orElseThrow(() -> new SegueException("there is no file or folder `" + path + "`.")),
          files);
      if (files.isEmpty()) {
        throw new SegueException(
            "`"
                + path
                + "` holds no data. Empty files, and names that start with `.` or `_`, are skipped.");
      }
      FileInfo sample =
          files.stream()
              .filter(file -> formatByName(file.name()) != null)
              .findFirst()
              .orElse(files.get(0));
      return new DataFiles(full, formatOf(storage, sample));
    } catch (StorageUnavailableException e) {
      throw Failures.explain(e);
    } catch (IOException e) {
      throw new SegueException("cannot read `" + path + "`: " + FailurePrinter.reason(e), e);
    }
  }

  StructType columns(Terminal terminal) {
    PlanSummary summary = Settings.engine().describe(job(options()), RunOptions.builder().build());
    summary.warnings().forEach(terminal::warn);
    return summary.output();
  }

  /** The columns that {@code key=value} folders give. */
  List<String> folderColumns(StructType all) {
    if (!FORMATS.containsValue(format)) {
      return List.of();
    }
    StructType stored =
        Settings.engine()
            .describe(
                job(options().with("folderColumns", Node.scalar(false))),
                RunOptions.builder().build())
            .output();
    return all.names().stream().filter(name -> stored.find(name) < 0).toList();
  }

  /** Its first sound rows. */
  List<Batch> sample() {
    return Settings.engine()
        .preview(job(options()), RunOptions.builder().build(), SAMPLE_ROWS, warning -> {})
        .outputs()
        .get(0)
        .firstRows();
  }

  private Node.Entries options() {
    return Node.Entries.EMPTY.with("path", Node.verbatim(path, Location.NOWHERE));
  }

  /**
   * A job that only reads. Its rejects let a preview pass over bad records, and are never written.
   */
  private Job job(Node options) {
    StreamPlan stream = StreamPlan.of(new StreamPlan.Read(new Component(format, options)));
    Output output =
        new Output("", stream, new Component("console", Node.Entries.EMPTY), OutputMode.APPEND);
    return new Job(
        "",
        StoragePaths.parent(path),
        Map.of(),
        Map.of(),
        Map.of(),
        List.of(output),
        null,
        new Trigger.Automatic(),
        "rejects",
        Duration.ZERO,
        Map.of());
  }

  private static Optional<String> tableFormatOf(Storage storage, FileInfo entry)
      throws IOException {
    if (entry.isFolder()) {
      return TableLogs.sourceOf(storage, entry.path());
    }
    return entry.name().matches(".*\\.metadata\\.json(\\.gz)?")
        ? Optional.of("iceberg")
        : Optional.empty();
  }

  private static void collect(Storage storage, FileInfo entry, List<FileInfo> files)
      throws IOException {
    if (entry.isFolder()) {
      List<FileInfo> children = new ArrayList<>(storage.list(entry.path()));
      children.sort(Comparator.comparing(FileInfo::path));
      for (FileInfo child : children) {
        if (files.size() < MOST_FILES && !Lister.isHidden(child)) {
          collect(storage, child, files);
        }
      }
    } else if (entry.length() > 0) {
      files.add(entry);
    }
  }

  private static @Nullable String formatByName(String name) {
    String bare = Codec.withoutSuffix(name.toLowerCase(Locale.ROOT));
    return FORMATS.get(bare.substring(bare.lastIndexOf('.') + 1));
  }

  private static String formatOf(Storage storage, FileInfo file) throws IOException {
    String head;
    try (InputFile input = storage.open(file.path());
        InputStream bytes = expanded(input, file.name())) {
      head = new String(bytes.readNBytes(HEAD_BYTES), StandardCharsets.ISO_8859_1);
    }
    if (head.startsWith("PAR1")) {
      return "parquet";
    } else if (head.startsWith("Obj\1")) {
      return "avro";
    }
    // Skip a byte-order mark, and the zero bytes of UTF-16, before the first character.
    boolean isJson =
        Pattern.compile("[\\s\\x00\\xEF\\xBB\\xBF\\xFE\\xFF]*+[{\\[]").matcher(head).lookingAt();
    return requireNonNullElse(formatByName(file.name()), isJson ? "json" : "csv");
  }

  private static InputStream expanded(InputFile file, String name) throws IOException {
    byte[] start = file.streamFrom(0).readNBytes(Codec.HEAD_BYTES);
    Codec codec = Codec.of(name, start, start.length);
    return codec == null ? file.streamFrom(0) : new FileDecompressor(file, name, codec);
  }
}
