package dev.segue.sources.file;

import dev.segue.formats.UnfinishedFileException;
import dev.segue.formats.text.TypeOrigin;
import dev.segue.sources.file.listing.FileOptions;
import dev.segue.sources.file.listing.FolderColumns;
import dev.segue.sources.file.listing.Glob;
import dev.segue.sources.file.listing.ListedFile;
import dev.segue.sources.file.listing.Lister;
import dev.segue.sources.file.listing.SourceFile;
import dev.segue.sources.file.split.Budget;
import dev.segue.sources.file.split.ReadSpec;
import dev.segue.sources.file.split.SplitPlanner;
import dev.segue.sources.file.split.UnfinishedFilePolicy;
import dev.segue.sources.file.tracking.FilePosition;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.SourceDefinition;
import dev.segue.spi.source.Split;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the file sources have in common. Each adds its name, its options and its {@link
 * SplitPlanner}.
 *
 * @param <O> its options
 */
abstract class FileSourceDefinition<O extends Record> implements SourceDefinition<O> {
  abstract FileOptions filesOf(O options);

  abstract SplitPlanner plannerOf(O options, TypeOrigin origin);

  /** The planner of a source that is about to read some columns. */
  SplitPlanner plannerOf(O options, SourceColumns columns, ConnectorContext context)
      throws IOException {
    return plannerOf(
        options,
        filesOf(options).schema() == null ? TypeOrigin.ofUndeclared(columns) : TypeOrigin.DECLARED);
  }

  /** Where the columns come from when the options declare none. */
  abstract SchemaOrigin undeclaredOrigin();

  @Override
  public List<String> folders(O options, ConnectorContext context) {
    String path = context.resolve(filesOf(options).path());
    return List.of(Glob.of(path).filter(Glob::entersEveryFolder).map(Glob::folder).orElse(path));
  }

  @Override
  public SchemaOrigin schemaOrigin(O options) {
    return filesOf(options).schema() == null ? undeclaredOrigin() : SchemaOrigin.OPTIONS;
  }

  @Override
  public SourceColumns columns(O options, ConnectorContext context) throws IOException {
    StructType declared = filesOf(options).schema();
    if (declared != null) {
      return SourceColumns.of(declared);
    }
    Lister lister = new Lister(filesOf(options), context);
    List<ListedFile> files =
        lister.listExisting().stream().filter(file -> file.length() > 0).toList();
    String shown = lister.shownPath();
    if (files.isEmpty()) {
      throw new SegueException("`" + shown + "` holds no files to take the columns from.")
          .withNote(
              "Put a file there, or declare the columns with `schema`, such as `schema: id bigint, ts timestamp`.");
    }
    SourceColumns stored =
        columnsOfFinished(
            plannerOf(options, TypeOrigin.DECLARED),
            context.storage(),
            files.stream().map(lister::locate).toList());
    if (stored.schema().size() == 0 && stored.unsupported().isEmpty()) {
      throw new SegueException(
          "the files in `" + shown + "` have no columns. Declare them with `schema`.");
    }
    return filesOf(options).folderColumns()
        ? FolderColumns.addTo(stored, files)
            .withInferred(stored.inferred())
            .withNotes(stored.notes())
        : stored;
  }

  /** A file that is still being written is left out, or waited for if there is no other. */
  private static SourceColumns columnsOfFinished(
      SplitPlanner planner, Storage storage, List<SourceFile> files) throws IOException {
    try {
      return planner.columnsOf(storage, files);
    } catch (UnfinishedFileException e) {
      List<SourceFile> finished = new ArrayList<>();
      for (SourceFile file : files) {
        if (!UnfinishedFilePolicy.FOLLOWING.mayGrow(file) || isFinished(planner, storage, file)) {
          finished.add(file);
        }
      }
      if (!finished.isEmpty()) {
        return planner.columnsOf(storage, finished);
      }
      SourceFile first = files.get(0);
      while (UnfinishedFilePolicy.LAST_READ.mayGrow(first)
          && !isFinished(planner, storage, first)) {
        UnfinishedFilePolicy.LAST_READ.await(first);
        first = first.current(storage).orElseThrow(() -> e);
      }
      return planner.columnsOf(storage, List.of(first));
    }
  }

  private static boolean isFinished(SplitPlanner planner, Storage storage, SourceFile file)
      throws IOException {
    try {
      planner.columnsOf(storage, List.of(file));
      return true;
    } catch (UnfinishedFileException e) {
      return false;
    }
  }

  @Override
  public Set<String> folderKeys(O options, ConnectorContext context) throws IOException {
    Set<String> keys = new HashSet<>();
    if (filesOf(options).schema() != null && filesOf(options).folderColumns()) {
      new Lister(filesOf(options), context)
          .list()
          .forEach(file -> keys.addAll(FolderColumns.valuesOf(file.name()).keySet()));
    }
    return keys;
  }

  @Override
  public StructType metadataColumns(O options) {
    return StructType.of(new Field("_file", Primitive.STRING));
  }

  @Override
  public @Nullable Node check(
      O options, Set<String> unbound, @Nullable Node position, ConnectorContext context)
      throws IOException {
    FileOptions files = filesOf(options);
    if (unbound.isEmpty()) {
      // The result is unused: making the planner validates the parsing options.
      plannerOf(options, TypeOrigin.DECLARED);
    }
    if (unbound.contains("path")) {
      return position;
    }
    Lister lister = new Lister(files, context);
    if (position == null) {
      lister.listExisting();
    } else if (files.onGap() == FileOptions.OnGap.FAIL) {
      lister.requirePath();
    }
    return position;
  }

  @Override
  public void checkDrained(
      O options, Set<String> unbound, Node position, ConnectorContext context) {
    String path = filesOf(options).path();
    if (!unbound.contains("path")
        && NodeReader.read(position, FilePosition.class).isFixedElsewhere(path)) {
      context.warn(
          "`path` is now `"
              + path
              + "`, but its child has drained, so the change has no effect. To read those files, append a child with a `name` of its own.");
    }
  }

  @Override
  public Source open(O options, SourceContext context) throws IOException {
    return new FileSource(
        filesOf(options), plannerOf(options, context.columns(), context), context);
  }

  @Override
  public Optional<List<Split>> snapshot(O options, SourceColumns columns, ConnectorContext context)
      throws IOException {
    Lister lister = new Lister(filesOf(options), context);
    ReadSpec spec =
        new ReadSpec(
            Projection.all(columns.schema()),
            columns.schema().size(),
            columns.fromFolders(),
            filesOf(options).onGap(),
            UnfinishedFilePolicy.THIS_RUN);
    List<SourceFile> files = lister.listExisting().stream().map(lister::locate).toList();
    return Optional.of(
        plannerOf(options, columns, context)
            .plan(context.storage(), spec, files, Budget.UNLIMITED));
  }
}
