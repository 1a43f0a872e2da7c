package dev.segue.connectors.delta.source;

import dev.segue.connectors.table.DataFile;
import dev.segue.connectors.table.Deletes;
import dev.segue.connectors.table.DeletionVectors;
import dev.segue.connectors.table.TableColumn;
import dev.segue.connectors.table.source.ReadColumns;
import dev.segue.formats.conversion.Conversions;
import dev.segue.formats.parquet.ParquetFile;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.Primitive;
import dev.segue.storage.InputFile;
import dev.segue.storage.ParallelCalls;
import dev.segue.storage.PartitionNames;
import dev.segue.storage.StoragePaths;
import io.delta.kernel.internal.actions.AddFile;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.util.VectorUtils;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Gathers the log's {@code add} actions as data files, keeping only what a source needs of each.
 */
final class AddedFiles {
  private static final long UNCOUNTED = -1;

  private final String location;
  private final ReadColumns columns;
  private final ConnectorContext context;

  /** The files of a partition share its values. */
  private final Map<Map<String, @Nullable String>, Map<Integer, @Nullable Object>> partitions =
      new HashMap<>();

  private final List<DataFile> files = new ArrayList<>();

  AddedFiles(String location, ReadColumns columns, ConnectorContext context) {
    this.location = location;
    this.columns = columns;
    this.context = context;
  }

  void add(AddFile action) {
    String path = pathOf(action.getPath());
    Map<Integer, @Nullable Object> constants =
        partitions.computeIfAbsent(
            VectorUtils.toJavaMap(action.getPartitionValues()),
            values -> constantsOf(values, path));
    FileStatistics statistics = FileStatistics.parse(action.getStatsJson().orElse("{}"));
    files.add(
        new DataFile(
            path,
            action.getSize(),
            statistics.rows().orElse(UNCOUNTED),
            action.getModificationTime(),
            constants,
            columns.boundsOf(constants, statistics::rangeOf),
            action.getDeletionVector().map(this::deletesOf).stream().toList()));
  }

  /**
   * The files since the last call. Where the log does not count a file's rows, its footer is read.
   */
  List<DataFile> take() throws IOException {
    List<DataFile> counted =
        new ArrayList<>(
            ParallelCalls.each(
                location,
                files.stream().filter(file -> file.rows() == UNCOUNTED).toList(),
                this::counted));
    files.stream().filter(file -> file.rows() != UNCOUNTED).forEach(counted::add);
    files.clear();
    return counted;
  }

  private DataFile counted(DataFile file) throws IOException {
    long rows;
    try (InputFile input = context.storage().open(file.path())) {
      rows = ParquetFile.read(input, context.display(file.path())).rows();
    } catch (NoSuchFileException e) {
      // Guess a count above zero, so that a batch reads the file and reports the gap.
      rows = Math.max(1, file.bytes());
    }
    return new DataFile(
        file.path(),
        file.bytes(),
        rows,
        file.sequence(),
        file.constants(),
        file.bounds(),
        file.deletes());
  }

  /** The log's paths are URIs. Those of a shallow clone lead to another table. */
  private String pathOf(String uri) {
    String path = PartitionNames.decode(uri);
    return uri.startsWith("/") || URI.create(uri).isAbsolute()
        ? absolute(path)
        : StoragePaths.child(location, path);
  }

  private String absolute(String path) {
    return StoragePaths.resolve("/", path.replaceFirst("^s3n?://", "s3a://"));
  }

  private Deletes deletesOf(DeletionVectorDescriptor vector) {
    return vector.isInline()
        ? new InlineVector(vector.inlineData())
        : new StoredVector(
            absolute(vector.getAbsolutePath(location)),
            vector.getOffset().orElse(0),
            vector.getSizeInBytes());
  }

  private Map<Integer, @Nullable Object> constantsOf(
      Map<String, @Nullable String> values, String path) {
    Map<String, @Nullable String> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    byName.putAll(values);
    Map<Integer, @Nullable Object> constants = new HashMap<>();
    for (int index = 0; index < columns.all().size(); index++) {
      TableColumn column = columns.all().get(index);
      for (String name : column.storedNames()) {
        if (byName.containsKey(name)) {
          constants.put(index, parse(byName.get(name), column, path));
        }
      }
    }
    return constants;
  }

  private @Nullable Object parse(@Nullable String text, TableColumn column, String path) {
    if (text == null || (text.isEmpty() && column.type() != Primitive.STRING)) {
      return null;
    }
    Object value = Conversions.convert(text, column.type());
    if (value == null) {
      throw new SegueException(
              "the partition value "
                  + Conversions.misfit(text, column.type())
                  + ", the type of `"
                  + column.name()
                  + "`.")
          .within(context.display(path));
    }
    return value;
  }

  private record StoredVector(String path, int offset, int size) implements Deletes {
    @Override
    public RoaringBitmap positions(Worker worker, DataFile file, long fromRow, long toRow)
        throws IOException {
      return DeletionVectors.read(
          worker.storage(), path, offset, (long) size + DeletionVectors.FRAME_BYTES);
    }
  }

  private record InlineVector(byte[] bytes) implements Deletes {
    @Override
    public RoaringBitmap positions(Worker worker, DataFile file, long fromRow, long toRow) {
      return DeletionVectors.parse(ByteBuffer.wrap(bytes));
    }
  }
}
