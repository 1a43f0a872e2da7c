package dev.segue.sources.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.formats.BatchWriter;
import dev.segue.formats.Compression;
import dev.segue.formats.parquet.ParquetFileEncoder;
import dev.segue.sources.file.hold.SurveySplit;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.source.EventTime;
import dev.segue.spi.source.Hold;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.SourceDefinition;
import dev.segue.spi.source.Split;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.storage.FileInfo;
import dev.segue.storage.LocalStorage;
import dev.segue.storage.Storage;
import dev.segue.storage.StoragePaths;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.zip.GZIPOutputStream;

/** Drives a file source as the engine does, one batch at a time, with the position kept as JSON. */
final class SourceRun implements SourceContext, Worker, ReadProblems {
  final List<String> warnings = new ArrayList<>();
  final List<String> gaps = new ArrayList<>();
  final List<String> rejects = new ArrayList<>();
  final List<String> unknownFields = new ArrayList<>();
  End end = End.OPEN;
  long targetRows = 1 << 20;
  long targetBytes = 1 << 28;
  Clock clock = Clock.systemUTC();
  boolean keepsRejects;
  int splitsInLastBatch;
  int filesSurveyed;

  private final Path folder;
  private final Storage storage = new LocalStorage();
  private Resources resources = new Resources();
  private SourceColumns columns;
  private Source source;
  private String position;
  private boolean started;
  private long epoch;

  SourceRun(Path folder) {
    this.folder = folder;
  }

  /** Starts or restarts. Options are JSON with single quotes, less the outer braces. */
  <O extends Record> SourceRun start(SourceDefinition<O> definition, String options)
      throws IOException {
    O read = optionsOf(definition, options);
    resources.close();
    resources = new Resources();
    epoch++;
    if (!started) {
      columns = definition.columns(read, this);
    }
    definition.check(read, Set.of(), position(), this);
    source = definition.open(read, this);
    return this;
  }

  static <O extends Record> O optionsOf(SourceDefinition<O> definition, String options) {
    return NodeReader.read(
        definition.respell(NodeJson.parse("{" + options.replace('\'', '"') + "}")),
        definition.optionsType());
  }

  Source source() {
    return source;
  }

  /** Runs and commits a batch, and returns its rows, each ending in {@code _file}. */
  List<List<Object>> rows() throws IOException {
    List<List<Object>> rows = new ArrayList<>();
    List<Node> results = new ArrayList<>();
    for (Split split : source.plan()) {
      results.add(
          throughBytes(split)
              .read(
                  this,
                  this,
                  batch ->
                      IntStream.range(0, batch.size()).forEach(row -> rows.add(batch.row(row)))));
    }
    splitsInLastBatch = results.size();
    source.advance(results);
    started = true;
    commit();
    return rows;
  }

  void commit() throws IOException {
    position = NodeJson.compact(source.position());
    source.committed();
  }

  /** The first column of one batch. */
  List<Object> batch() throws IOException {
    return rows().stream().map(row -> row.get(0)).toList();
  }

  /** The first column of each batch, until none waits. */
  List<List<Object>> batches() throws IOException {
    List<List<Object>> batches = new ArrayList<>();
    while (!source.backlog().isEmpty()) {
      batches.add(batch());
    }
    return batches;
  }

  List<Object> drain() throws IOException {
    return batches().stream().flatMap(List::stream).toList();
  }

  /** The hold on the column {@code ts}. */
  Hold hold() throws IOException {
    return source.hold(new TimeColumn(true));
  }

  Hold unpredictableHold() throws IOException {
    return source.hold(new TimeColumn(false));
  }

  Path write(String name, String content) throws IOException {
    return write(name, content.getBytes(UTF_8));
  }

  Path write(String name, byte[] content) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.write(file, content);
  }

  /** Writes JSON lines with these ids. */
  Path writeIds(String name, int... ids) throws IOException {
    return write(name, linesOf(ids));
  }

  static String linesOf(int... ids) {
    return IntStream.of(ids).mapToObj(id -> "{\"id\": " + id + "}\n").collect(Collectors.joining());
  }

  Path append(String name, String content) throws IOException {
    return append(name, content.getBytes(UTF_8));
  }

  Path append(String name, byte[] content) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.write(file, content, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  /** Makes a file look as if it stopped changing a minute ago. */
  static Path aged(Path file) throws IOException {
    return Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(60)));
  }

  /** Looks for changes, and returns the first column of all that waits. */
  List<Object> follow() throws IOException {
    source.refresh();
    return drain();
  }

  static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  /** Takes over a position that another release has committed. */
  void restore(SourceColumns kept, String committed) {
    columns = kept;
    position = committed;
    started = true;
  }

  Path writeParquet(String name, String schema, List<? extends List<?>> rows) throws IOException {
    StructType type = TypeParser.parseSchema(schema);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (BatchWriter writer = new ParquetFileEncoder(Compression.NONE).open(bytes, type)) {
      writer.write(Batch.of(type, rows));
    }
    return write(name, bytes.toByteArray());
  }

  List<FileInfo> durableFiles() throws IOException {
    return storage.list(durableFolder());
  }

  @Override
  public End end() {
    return end;
  }

  @Override
  public Node position() {
    return position == null ? null : NodeJson.parse(position);
  }

  @Override
  public boolean hasStarted() {
    return started;
  }

  @Override
  public SourceColumns columns() {
    return columns;
  }

  @Override
  public Projection projection() {
    return Projection.all(columns.schema().plus(List.of(new Field("_file", Primitive.STRING))));
  }

  @Override
  public long targetRows() {
    return targetRows;
  }

  @Override
  public long targetBytes() {
    return targetBytes;
  }

  @Override
  public String durableFolder() {
    return resolve("checkpoint");
  }

  @Override
  public long epoch() {
    return epoch;
  }

  @Override
  public void gap(String description) {
    gaps.add(description);
  }

  @Override
  public Resources resources() {
    return resources;
  }

  @Override
  public Storage storage() {
    return storage;
  }

  @Override
  public Clock clock() {
    return clock;
  }

  @Override
  public String resolve(String path) {
    return StoragePaths.resolve(folder.toString(), path);
  }

  @Override
  public String display(String path) {
    return path.replace(folder + "/", "");
  }

  @Override
  public void warn(String message) {
    warnings.add(message);
  }

  @Override
  public void malformed(String place, String record, String message) {
    if (!keepsRejects) {
      throw new SegueException(place + ": " + message);
    }
    rejects.add(place);
  }

  @Override
  public void unknownField(String name, String place) {
    unknownFields.add(name);
  }

  private static Split throughBytes(Split split) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(split);
    }
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
      return (Split) in.readObject();
    } catch (ClassNotFoundException e) {
      throw new AssertionError(e);
    }
  }

  private final class TimeColumn implements EventTime {
    private final boolean predictable;
    private final int field = columns.schema().indexOf("ts");

    TimeColumn(boolean predictable) {
      this.predictable = predictable;
    }

    @Override
    public boolean isPredictable() {
      return predictable;
    }

    @Override
    public Optional<String> plainColumn() {
      return Optional.of("ts");
    }

    @Override
    public Projection projection() {
      return new Projection(SourceRun.this.projection().schema(), Set.of(field), false);
    }

    @Override
    public String fingerprint() {
      return "ts";
    }

    @Override
    public List<Survey> survey(List<Split> splits) throws IOException {
      List<Survey> surveys = new ArrayList<>();
      for (Split split : splits) {
        filesSurveyed += ((SurveySplit) split).files().size();
        LongStream.Builder least = LongStream.builder();
        Node result =
            throughBytes(split)
                .read(
                    SourceRun.this,
                    SourceRun.this,
                    batch -> least.add(leastOf((LongVector) batch.column(field))));
        surveys.add(new Survey(least.build().toArray(), result));
      }
      return surveys;
    }

    private static long leastOf(LongVector times) {
      return IntStream.range(0, times.size())
          .filter(row -> !times.isNull(row))
          .mapToLong(row -> times.values()[row])
          .min()
          .orElse(Long.MAX_VALUE);
    }
  }
}
