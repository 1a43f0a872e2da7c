package dev.segue.connectors.iceberg.write;

import dev.segue.connectors.iceberg.catalog.StorageFileIO;
import dev.segue.connectors.iceberg.read.KeySet;
import dev.segue.connectors.iceberg.read.PositionDeletes;
import dev.segue.connectors.table.DataFile;
import dev.segue.connectors.table.DataFileReader;
import dev.segue.connectors.table.Deletes;
import dev.segue.connectors.table.DeletionVectors;
import dev.segue.connectors.table.TableColumn;
import dev.segue.formats.BatchWriter;
import dev.segue.formats.Compression;
import dev.segue.formats.parquet.ParquetFileEncoder;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.sink.SinkTasks;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vectors;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.puffin.Blob;
import org.apache.iceberg.puffin.BlobMetadata;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinWriter;
import org.apache.iceberg.puffin.StandardBlobTypes;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Finds the rows that have some keys in some data files, and writes for each such file one list of
 * all its deleted positions.
 *
 * @param writesVectors whether the lists are deletion vectors, and not Parquet files
 */
record RemovalTask(
    List<TableColumn> key,
    List<DataFile> keyFiles,
    List<Candidate> candidates,
    boolean writesVectors,
    Compression compression)
    implements SinkTasks.Task<RemovalTask.Result> {
  /** A vector takes its snapshot and its sequence number from the commit that adds it. */
  private static final long INHERITED = -1;

  /**
   * A data file that may have some of the keys.
   *
   * @param number its place among the candidates of all tasks
   * @param location as the metadata names it
   * @param earlier the positions that are deleted in it already
   * @param listPrefix how the path of its new list starts
   */
  record Candidate(
      int number, DataFile file, String location, List<Deletes> earlier, String listPrefix)
      implements Serializable {}

  /** A candidate that had some of the keys. It has no list if none of its rows is left. */
  record Removal(int candidate, @Nullable PositionList list) implements Serializable {}

  /**
   * A new file of deleted positions.
   *
   * @param suffix how its path goes on from its candidate's prefix
   * @param vectorOffset where it holds its deletion vector, if it has one
   */
  record PositionList(
      String suffix, long bytes, long positions, long vectorOffset, long vectorBytes)
      implements Serializable {}

  record Result(List<Removal> removals) implements Serializable {}

  @Override
  public Result run(Worker worker) throws IOException {
    KeySet keys = KeySet.of(worker, key, keyFiles);
    List<Map.Entry<Candidate, RoaringBitmap>> found = new ArrayList<>();
    for (Candidate candidate : candidates) {
      DataFile file = candidate.file();
      RoaringBitmap positions = keys.positionsIn(worker, DataFileReader.Range.whole(file));
      if (!positions.isEmpty()) {
        for (Deletes earlier : candidate.earlier()) {
          positions.or(earlier.positions(worker, file, 0, file.rows()));
        }
        found.add(Map.entry(candidate, positions));
      }
    }
    // All reading comes first, so that a file which has expired meanwhile leaves no lists behind.
    List<Removal> removals = new ArrayList<>();
    for (Map.Entry<Candidate, RoaringBitmap> each : found) {
      removals.add(
          new Removal(
              each.getKey().number(), write(worker.storage(), each.getKey(), each.getValue())));
    }
    return new Result(removals);
  }

  private @Nullable PositionList write(
      Storage storage, Candidate candidate, RoaringBitmap positions) throws IOException {
    if (positions.getLongCardinality() == candidate.file().rows()) {
      return null;
    }
    return writesVectors
        ? writeVector(storage, candidate, positions)
        : writeParquet(storage, candidate, positions);
  }

  private static PositionList writeVector(
      Storage storage, Candidate candidate, RoaringBitmap positions) throws IOException {
    String suffix = UUID.randomUUID() + "-deletes.puffin";
    long count = positions.getLongCardinality();
    Blob vector =
        new Blob(
            StandardBlobTypes.DV_V1,
            List.of(MetadataColumns.ROW_POSITION.fieldId()),
            INHERITED,
            INHERITED,
            DeletionVectors.encode(positions),
            null,
            Map.of(
                "referenced-data-file", candidate.location(), "cardinality", Long.toString(count)));
    try (PuffinWriter file =
        Puffin.write(StorageFileIO.outputFile(storage, candidate.listPrefix() + suffix))
            .createdBy("Segue")
            .build()) {
      BlobMetadata written = file.write(vector);
      file.finish();
      return new PositionList(suffix, file.fileSize(), count, written.offset(), written.length());
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  private PositionList writeParquet(Storage storage, Candidate candidate, RoaringBitmap positions)
      throws IOException {
    String suffix = UUID.randomUUID() + "-deletes.parquet";
    String path = candidate.listPrefix() + suffix;
    long[] all = positions.stream().mapToLong(Integer::toUnsignedLong).toArray();
    List<TableColumn> columns = PositionDeletes.COLUMNS;
    try (BatchWriter out =
        new ParquetFileEncoder(compression)
            .open(
                storage.create(path),
                TableColumn.schemaOf(columns),
                columns.stream().map(TableColumn::mapping).toList())) {
      out.write(
          new Batch(
              List.of(
                  Vectors.constant(Primitive.STRING, candidate.location(), all.length),
                  new LongVector(Primitive.BIGINT, all.length, all, null)),
              all.length));
    }
    long bytes = storage.stat(path).orElseThrow(() -> new NoSuchFileException(path)).length();
    return new PositionList(suffix, bytes, all.length, 0, 0);
  }
}
