package dev.segue.sources.file.listing;

import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.storage.FileInfo;
import dev.segue.storage.HiddenNames;
import dev.segue.storage.ParallelCalls;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the files that a source's {@code path} stands for. */
public final class Lister {
  private final FileOptions options;
  private final ConnectorContext context;
  private final Storage storage;
  private final String path;
  private final @Nullable Glob glob;

  /** The folder that names start at. */
  private final String root;

  private final SparkLogs sparkLogs;

  public Lister(FileOptions options, ConnectorContext context) throws IOException {
    this.options = options;
    this.context = context;
    storage = context.storage();
    path = context.resolve(options.path());
    Optional<FileInfo> literal = storage.stat(path);
    glob = literal.isPresent() ? null : Glob.of(path).orElse(null);
    if (glob != null) {
      root = glob.folder();
    } else {
      root = literal.isPresent() && !literal.get().isFolder() ? StoragePaths.parent(path) : path;
    }
    sparkLogs = new SparkLogs(context);
  }

  public String shownPath() {
    return context.display(path);
  }

  public String root() {
    return root;
  }

  public String pathOf(String name) {
    return StoragePaths.child(root, name);
  }

  /** A file that was listed just now, to be read from its start. */
  public SourceFile locate(ListedFile file) {
    return locate(file, null, System.currentTimeMillis());
  }

  /** A file that was first seen at some time, to be read on from a bookmark. */
  public SourceFile locate(ListedFile file, @Nullable Bookmark bookmark, long seenMillis) {
    String full = pathOf(file.name());
    return new SourceFile(
        file, full, context.display(full), bookmark, seenMillis, options.folderColumns());
  }

  /** Throws unless the path, or a glob's folder, exists. */
  public void requirePath() throws IOException {
    if (storage.stat(root).isPresent()) {
      return;
    }
    String parent = StoragePaths.parent(root);
    List<String> beside = storage.list(parent).stream().map(FileInfo::name).toList();
    String advice =
        Names.nearest(StoragePaths.name(root), beside)
            .map(
                near ->
                    " Did you mean `" + context.display(StoragePaths.child(parent, near)) + "`?")
            .orElse(" Create the folder, or correct `path`.");
    throw new SegueException("the path `" + context.display(root) + "` does not exist." + advice);
  }

  /** The files in the order of reading, or an error if the path looks mistyped. */
  public List<ListedFile> listExisting() throws IOException {
    requirePath();
    List<ListedFile> files = list();
    if (files.isEmpty() && glob != null) {
      Optional<String> other =
          storage.list(root).stream()
              .filter(child -> !HiddenNames.isHidden(child))
              .map(FileInfo::name)
              .sorted()
              .findFirst();
      if (other.isPresent()) {
        throw new SegueException(
            "no file matches `"
                + shownPath()
                + "`, though its folder holds names such as `"
                + other.get()
                + "`. Correct `path`.");
      }
    }
    files.sort(options.order()::compare);
    return files;
  }

  /** The files that are there now, in no order. */
  public List<ListedFile> list() throws IOException {
    List<ListedFile> files = listWithEmpty();
    files.removeIf(ListedFile::isEmpty);
    return files;
  }

  /** Likewise, with the empty ones. A file is empty for a moment while it is written anew. */
  public List<ListedFile> listWithEmpty() throws IOException {
    List<ListedFile> files = new ArrayList<>();
    if (glob == null && !root.equals(path)) {
      storage.stat(path).ifPresent(file -> files.add(ListedFile.of(file.name(), file)));

      return files;
    }
    List<Folder> level =
        List.of(new Folder("", glob == null ? new BitSet() : glob.start(), logAbove()));
    while (!level.isEmpty()) {
      List<List<FileInfo>> children =
          ParallelCalls.each(root, level, folder -> storage.list(pathOf(folder)));
      List<Folder> below = new ArrayList<>();
      for (int i = 0; i < level.size(); i++) {
        visit(level.get(i), children.get(i), below, files);
      }
      level = below;
    }
    if (glob == null) {
      sparkLogs
          .known(root)
          .ifPresent(
              log ->
                  log.namesMissingFrom(files).forEach(name -> files.add(ListedFile.absent(name))));
    }
    return files;
  }

  /**
   * A folder that is yet to be listed.
   *
   * @param prefix how the names in it start: empty, or its own name and a slash
   * @param log the log of Spark's that governs it, if any does
   */
  private record Folder(String prefix, BitSet match, SparkLogs.@Nullable Log log) {}

  private String pathOf(Folder folder) {
    String prefix = folder.prefix();
    return prefix.isEmpty()
        ? root
        : StoragePaths.child(root, prefix.substring(0, prefix.length() - 1));
  }

  private void visit(
      Folder folder, List<FileInfo> children, List<Folder> below, List<ListedFile> files)
      throws IOException {
    SparkLogs.Log log = folder.log();
    List<FileInfo> visible = new ArrayList<>(children.size());
    for (FileInfo child : children) {
      Optional<TableLogs.Kind> table =
          child.isFolder() ? TableLogs.kindOf(storage, child) : Optional.empty();
      if (table.isPresent()) {
        refuseTable(table.get(), child);
      } else if (child.isFolder() && child.name().equals(SparkLogs.FOLDER)) {
        log = sparkLogs.read(pathOf(folder));
      } else if (!HiddenNames.isHidden(child)) {
        visible.add(child);
      }
    }
    for (FileInfo child : visible) {
      String name = folder.prefix() + child.name();
      BitSet match = glob == null ? folder.match() : glob.step(folder.match(), child.name());
      if (child.isFolder()) {
        if (glob == null || !match.isEmpty()) {
          below.add(new Folder(name + "/", match, log));
        }
      } else if ((glob == null || glob.isMatch(match))
          && (log == null || log.holds(child.path()))) {
        files.add(ListedFile.of(name, child));
      }
    }
  }

  /** Looks for the logs of a table that the path is a partition of, or the data folder. */
  private SparkLogs.@Nullable Log logAbove() throws IOException {
    String folder = root;
    while (StoragePaths.name(folder).contains("=") || StoragePaths.name(folder).equals("data")) {
      folder = StoragePaths.parent(folder);
      for (String name : TableLogs.FOLDERS) {
        Optional<FileInfo> log =
            storage.stat(StoragePaths.child(folder, name)).filter(FileInfo::isFolder);
        Optional<TableLogs.Kind> table =
            log.isPresent() ? TableLogs.kindOf(storage, log.get()) : Optional.empty();
        if (table.isPresent()) {
          refuseTable(table.get(), log.get());
        }
      }
      if (storage.stat(StoragePaths.child(folder, SparkLogs.FOLDER)).isPresent()) {
        return sparkLogs.read(folder);
      }
    }
    return null;
  }

  private void refuseTable(TableLogs.Kind kind, FileInfo log) {
    if (!options.ignoreTableLog()) {
      throw new SegueException(
              "`"
                  + context.display(log.path())
                  + "` is the log of "
                  + kind.name()
                  + " table. Its folder may hold dead files, whose rows were deleted or written again.")
          .withNote(
              (kind.source() == null
                      ? "Export the table to plain files"
                      : "Read it with the source `"
                          + kind.source()
                          + ": {path: "
                          + context.display(StoragePaths.parent(log.path()))
                          + "}`")
                  + ", or set `ignoreTableLog: true` to read every file there.");
    }
  }
}
