package dev.segue.connectors.iceberg.write;

import dev.segue.connectors.iceberg.catalog.TableHandle;
import dev.segue.connectors.iceberg.read.FileDescriber;
import dev.segue.connectors.iceberg.read.IcebergColumns;
import dev.segue.connectors.table.TableColumn;
import dev.segue.connectors.table.sink.DataFileFormat;
import dev.segue.connectors.table.sink.Staging;
import dev.segue.connectors.table.sink.WrittenFile;
import dev.segue.connectors.table.source.ReadColumns;
import dev.segue.spi.sink.SinkContext;
import dev.segue.spi.sink.SinkTasks;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.PartitionMap;

/**
 * Merges Segue's own small files, without their deleted rows, in one commit that changes no row.
 */
final class Compactor {
  /** Bounds how long the query's batches wait. */
  private static final long MOST_BYTES_PER_CORE = 128 << 20;

  private static final int FIRST_VERSION_WITH_LINEAGE = 3;

  private final TableHandle handle;
  private final Storage storage;
  private final SinkTasks tasks;
  private final Staging staging;
  private final Attempt attempt;
  private final TableMetadata table;
  private final List<TableColumn> columns;
  private final FileDescriber describer;

  /** Works on the handle's last look, which must have a snapshot. */
  Compactor(TableHandle handle, SinkContext context, Staging staging) {
    this.handle = handle;
    storage = context.storage();
    tasks = context.tasks();
    this.staging = staging;
    attempt = new Attempt(handle);
    table = attempt.current();
    columns = new ArrayList<>(IcebergColumns.forRewriting().of(table.schema()).columns());
    if (table.formatVersion() >= FIRST_VERSION_WITH_LINEAGE) {
      columns.addAll(RowLineage.COLUMNS);
    }
    describer = new FileDescriber(handle, table, new ReadColumns(columns, List.of()));
  }

  /** Does nothing if another commit comes first. */
  void compact() throws IOException {
    List<List<FileScanTask>> groups = plan();
    if (groups.isEmpty()) {
      return;
    }
    List<CompactionTask.Result> merged = tasks.run(groups.stream().map(this::taskFor).toList());
    Transaction transaction = attempt.begin();
    RewriteFiles rewrite =
        Attempt.prepare(transaction.newRewrite())
            .validateFromSnapshot(table.currentSnapshot().snapshotId());
    long sequence = 0;
    for (int index = 0; index < groups.size(); index++) {
      List<FileScanTask> group = groups.get(index);
      place(merged.get(index).names(), group.get(0)).forEach(rewrite::addFile);
      for (FileScanTask task : group) {
        rewrite.deleteFile(task.file());
        task.deletes().stream().filter(ContentFileUtil::isFileScoped).forEach(rewrite::deleteFile);
        sequence = Math.max(sequence, task.file().dataSequenceNumber());
      }
    }
    if (table.formatVersion() > 1) {
      // The rows keep their place before those that were added later.
      rewrite.dataSequenceNumber(sequence);
    }
    rewrite.commit();
    attempt.commit(transaction);
  }

  private List<List<FileScanTask>> plan() throws IOException {
    PartitionMap<List<FileScanTask>> partitions = PartitionMap.create(table.specsById());
    try (CloseableIterable<FileScanTask> files =
        describer.scan(table.currentSnapshot().snapshotId()).planFiles()) {
      for (FileScanTask task : files) {
        if (DataFileFormat.batchOf(nameOf(task)).isPresent()) {
          partitions
              .computeIfAbsent(task.file().specId(), task.partition(), ArrayList::new)
              .add(task);
        }
      }
    }
    List<List<FileScanTask>> groups = new ArrayList<>();
    long bytes = 0;
    for (List<FileScanTask> files : partitions.values()) {
      for (List<FileScanTask> group :
          CompactionPlanner.groups(
              files.stream()
                  .sorted(Comparator.comparing(Compactor::nameOf))
                  .map(Compactor::candidateOf)
                  .toList())) {
        if (bytes < MOST_BYTES_PER_CORE * tasks.parallelism()) {
          groups.add(group);
          bytes += group.stream().mapToLong(task -> task.file().fileSizeInBytes()).sum();
        }
      }
    }
    return groups;
  }

  /** The result is named for its last file's batch, so names keep the order of writing. */
  private CompactionTask taskFor(List<FileScanTask> group) {
    long lastBatch = DataFileFormat.batchOf(nameOf(group.get(group.size() - 1))).orElseThrow();
    boolean hasLineage = table.formatVersion() >= FIRST_VERSION_WITH_LINEAGE;
    return new CompactionTask(
        group.stream()
            .map(
                task ->
                    new CompactionTask.Input(
                        describer.describe(task.file(), task.deletes()),
                        hasLineage ? RowLineage.of(task.file()) : null))
            .toList(),
        new DataFileFormat(columns, NewFiles.compressionOf(table), lastBatch, 0),
        staging);
  }

  /** Moves staged files into the partition of a file that they replace. */
  private List<org.apache.iceberg.DataFile> place(List<String> names, FileScanTask replaced)
      throws IOException {
    NewFiles places = new NewFiles(handle, table);
    SpecPartitioner.Partition partition =
        new SpecPartitioner.Partition(replaced.spec(), replaced.partition());
    List<org.apache.iceberg.DataFile> files = new ArrayList<>();
    for (String name : names) {
      String location = places.locationOf(partition, name);
      String path = handle.io().pathOf(location);
      storage.move(staging.dataFile(name), path);
      attempt.owns(location);
      files.add(places.describe(WrittenFile.read(storage, path, ""), partition));
    }
    return files;
  }

  private static CompactionPlanner.Candidate<FileScanTask> candidateOf(FileScanTask task) {
    return new CompactionPlanner.Candidate<>(
        task,
        task.file().fileSizeInBytes(),
        task.file().recordCount(),
        task.deletes().stream()
            .filter(ContentFileUtil::isFileScoped)
            .mapToLong(DeleteFile::recordCount)
            .sum());
  }

  private static String nameOf(FileScanTask task) {
    return StoragePaths.name(task.file().location());
  }
}
