package dev.segue.cli;

import dev.segue.cli.terminal.Terminal;
import dev.segue.cli.usage.Arguments;
import dev.segue.job.Job;
import dev.segue.job.Output;
import dev.segue.job.StreamPlan;
import dev.segue.job.Trigger;
import dev.segue.job.run.PlanSummary;
import dev.segue.job.run.RunOptions;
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
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import dev.segue.storage.StorageUnavailableException;
import dev.segue.storage.Stores;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A file, folder, glob or table that the user named, and the format of what it holds.
 *
 * @param format the name of the source that reads it
 * @param listings the folders that have been listed, since a large one takes long
 */
record DataFiles(String path, String format, Map<String, List<FileInfo>> listings) {
  private static final int SAMPLE_ROWS = 1000;

  /** The folder above a glob only tells the format, and may be a whole bucket. */
  private static final int MOST_FILES_BESIDE_GLOB = 50;

  /** A folder that also holds stray files becomes a glob, with a warning. */
  static DataFiles of(Arguments arguments, Terminal terminal) {
    String path = arguments.operand();
    Map<String, List<FileInfo>> listings = new ConcurrentHashMap<>();
    try (Storage storage = new ListedOnce(Stores.open(Map.of()), listings, true)) {
      String full = arguments.absolute(path);
      Optional<FileInfo> found = storage.stat(full);
      boolean isGlob = found.isEmpty() && full.matches(".*[*?\\[{].*");
      if (isGlob) {
        String named = FolderContents.formatByName(full);
        if (named != null) {
          return new DataFiles(full, named, listings);
        }
        found = storage.stat(full.replaceFirst("/[^/]*[*?\\[{].*", "/"));
      }
      Optional<String> table =
          found.isPresent() ? tableFormatOf(storage, found.get()) : Optional.empty();
      if (table.isPresent()) {
        return new DataFiles(full, table.get(), listings);
      }
      FileInfo entry =
          found.orElseThrow(() -> new SegueException("there is no file or folder `" + path + "`."));
      FolderContents contents =
          FolderContents.of(storage, entry, isGlob ? MOST_FILES_BESIDE_GLOB : Integer.MAX_VALUE)
              .orElseThrow(
                  () ->
                      new SegueException(
                          "`"
                              + path
                              + "` holds no data. Empty files, and names that start with `.` or `_`, are skipped."));
      List<FileInfo> strays = contents.strays();
      if (isGlob || strays.isEmpty()) {
        return new DataFiles(full, contents.format(), listings);
      }
      terminal.warn(
          "only `"
              + contents.glob()
              + "` is read as "
              + contents.format()
              + ", which leaves out `"
              + strays.get(0).name()
              + "`"
              + (strays.size() == 1 ? "." : " and " + (strays.size() - 1) + " more."));
      return new DataFiles(StoragePaths.child(full, contents.glob()), contents.format(), listings);
    } catch (StorageUnavailableException e) {
      throw Failures.explain(e);
    } catch (IOException e) {
      throw new SegueException("cannot read `" + path + "`: " + FailurePrinter.reason(e), e);
    }
  }

  StructType columns(Terminal terminal) {
    PlanSummary summary = Settings.engine().describe(job(options()), runOptions(true));
    summary.warnings().forEach(terminal::warn);
    return summary.output();
  }

  /** The columns that {@code key=value} folders give. */
  List<String> folderColumns(StructType all) {
    if (!FolderContents.isFileFormat(format)) {
      return List.of();
    }
    StructType stored =
        Settings.engine()
            .describe(job(options().with("folderColumns", Node.scalar(false))), runOptions(true))
            .output();
    return all.names().stream().filter(name -> stored.find(name) < 0).toList();
  }

  /** Its first sound rows. */
  List<Batch> sample() {
    return Settings.engine()
        .preview(job(options()), runOptions(false), SAMPLE_ROWS, warning -> {})
        .outputs()
        .get(0)
        .firstRows();
  }

  /** A preview also lists its own checkpoint, which changes, so it must not remember. */
  private RunOptions runOptions(boolean remembers) {
    return RunOptions.builder()
        .storageView(storage -> new ListedOnce(storage, listings, remembers))
        .build();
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
}
