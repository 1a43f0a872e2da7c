package dev.segue.connectors.delta.source;

import dev.segue.connectors.delta.log.DeltaLog;
import dev.segue.connectors.table.DataFile;
import dev.segue.connectors.table.source.Table;
import dev.segue.connectors.table.source.Version;
import dev.segue.storage.FileInfo;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.internal.DeltaLogActionUtils.DeltaAction;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.RemoveFile;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** Reads what one commit did. */
final class CommitFile {
  private final AddedFiles appended;
  private String operation = "an unnamed operation";
  private boolean removesRows;

  private CommitFile(AddedFiles appended) {
    this.appended = appended;
  }

  /** Whether it changes the table's columns, properties or protocol. */
  static boolean altersTable(DeltaLog log, FileInfo file) throws IOException {
    Set<DeltaAction> found = EnumSet.noneOf(DeltaAction.class);
    forEach(
        log,
        file,
        List.of(DeltaAction.METADATA, DeltaAction.PROTOCOL),
        (kind, action) -> found.add(kind));
    return !found.isEmpty();
  }

  static Table.Commit read(DeltaLog log, FileInfo file, Version version, AddedFiles files)
      throws IOException {
    CommitFile commit = new CommitFile(files);
    forEach(
        log,
        file,
        List.of(DeltaAction.ADD, DeltaAction.REMOVE, DeltaAction.COMMITINFO),
        commit::take);
    List<DataFile> added = files.take();
    return commit.removesRows
        ? new Table.Commit(version, commit.operation, List.of())
        : new Table.Commit(version, null, added);
  }

  /**
   * A compaction says that it changes no data. A new deletion vector removes its file and adds it
   * again.
   */
  private void take(DeltaAction kind, Row action) {
    if (kind == DeltaAction.REMOVE) {
      removesRows |= new RemoveFile(action).getDataChange();
    } else if (kind == DeltaAction.ADD) {
      Optional.of(new AddFile(action)).filter(AddFile::getDataChange).ifPresent(appended::add);
    } else {
      int field = action.getSchema().indexOf("operation");
      operation = action.isNullAt(field) ? operation : action.getString(field);
    }
  }

  private static void forEach(
      DeltaLog log, FileInfo file, List<DeltaAction> kinds, BiConsumer<DeltaAction, Row> visitor)
      throws IOException {
    StructType schema =
        new StructType(
            kinds.stream().map(kind -> new StructField(kind.colName, kind.schema, true)).toList());
    log.call(
        engine -> {
          try (CloseableIterator<Row> lines =
              Utils.flatten(
                  engine
                      .getJsonHandler()
                      .readJsonFiles(
                          Utils.singletonCloseableIterator(FileStatus.of(file.path())),
                          schema,
                          Optional.empty())
                      .map(ColumnarBatch::getRows))) {
            lines.forEachRemaining(
                line ->
                    IntStream.range(0, kinds.size())
                        .filter(index -> !line.isNullAt(index))
                        .forEach(index -> visitor.accept(kinds.get(index), line.getStruct(index))));
          }
          return file;
        });
  }
}
