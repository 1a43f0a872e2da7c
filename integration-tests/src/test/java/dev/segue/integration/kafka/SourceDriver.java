package dev.segue.integration.kafka;

import dev.segue.connectors.kafka.source.KafkaSourceDefinition;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.Split;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.testkit.KafkaBroker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Calls a Kafka source as the engine does, a batch at a time. Unless told otherwise it reads JSON
 * with one column, {@code id}.
 */
final class SourceDriver extends TestConnectorContext
    implements SourceContext, Worker, ReadProblems, AutoCloseable {
  private static final KafkaSourceDefinition DEFINITION = new KafkaSourceDefinition();

  final List<String> gaps = new ArrayList<>();
  final List<String> malformed = new ArrayList<>();
  final List<Batch> lastBatch = new ArrayList<>();
  long targetBytes = 64 << 20;

  private final Map<String, Object> given = new HashMap<>(Map.of("schema", "id int"));
  private Resources resources = new Resources();
  private End end = End.OPEN;
  private Node position;
  private Source source;
  private SourceColumns columns;
  private boolean started;

  SourceDriver(KafkaBroker broker, String topic) {
    this(broker.bootstrapServers(), topic);
  }

  SourceDriver(String servers, String topic) {
    with("bootstrapServers", servers).with("topic", topic);
  }

  /** Sets an option, or with null removes it. */
  SourceDriver with(String key, Object value) {
    given.compute(key, (name, old) -> value);
    return this;
  }

  SourceDriver check(String... unbound) throws IOException {
    keep(DEFINITION.check(options(DEFINITION, given), Set.of(unbound), position, this));
    return this;
  }

  /** Opens the source at the last commit, closing the one before. */
  SourceDriver open(End kind) throws IOException {
    close();
    resources = new Resources();
    end = kind;
    columns = DEFINITION.columns(options(DEFINITION, given), this);
    source = DEFINITION.open(options(DEFINITION, given), this);
    return this;
  }

  /** Checks and opens, as a start of the query does. */
  SourceDriver start() throws IOException {
    return check().open(End.OPEN);
  }

  Source source() {
    return source;
  }

  /** Runs and commits one batch, and returns its first column. */
  List<Object> batch() throws IOException {
    lastBatch.clear();
    List<Node> results = new ArrayList<>();
    for (Split split : source.plan()) {
      results.add(split.read(this, this, lastBatch::add));
    }
    source.advance(results);
    keep(source.position());
    started = true;
    source.committed();
    return rows().stream().map(row -> row.get(0)).toList();
  }

  /** Reads all that is there now, and returns its first column. */
  List<Object> drain() throws IOException {
    if (end == End.OPEN) {
      source.refresh();
    }
    List<Object> values = new ArrayList<>();
    while (!source.backlog().isEmpty()) {
      values.addAll(batch());
    }
    return values;
  }

  /** The last batch's rows, with their metadata columns. */
  List<List<Object>> rows() {
    return lastBatch.stream()
        .flatMap(batch -> IntStream.range(0, batch.size()).mapToObj(batch::row))
        .toList();
  }

  private void keep(Node kept) {
    position = kept == null ? null : NodeJson.parse(NodeJson.compact(kept));
  }

  @Override
  public End end() {
    return end;
  }

  @Override
  public Node position() {
    return position;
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
    StructType all =
        columns.schema().plus(DEFINITION.metadataColumns(options(DEFINITION, given)).fields());
    return new Projection(all, Projection.all(all).used(), true);
  }

  @Override
  public long targetRows() {
    return 100_000;
  }

  @Override
  public long targetBytes() {
    return targetBytes;
  }

  @Override
  public String durableFolder() {
    throw new AssertionError("a Kafka source keeps no files");
  }

  @Override
  public long epoch() {
    return 1;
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
  public void malformed(String place, String record, String message) {
    malformed.add(place + ": " + record + ": " + message);
  }

  @Override
  public void unknownField(String name, String place) {
    warn(place + ": " + name);
  }

  @Override
  public void close() throws IOException {
    if (source != null) {
      source.close();
      source = null;
    }
    resources.close();
  }
}
