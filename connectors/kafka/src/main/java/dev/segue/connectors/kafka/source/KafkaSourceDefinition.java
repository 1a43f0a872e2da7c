package dev.segue.connectors.kafka.source;

import dev.segue.connectors.kafka.client.ClusterAdmin;
import dev.segue.connectors.kafka.registry.SchemaOptions;
import dev.segue.connectors.kafka.source.fetch.RecordColumn;
import dev.segue.connectors.kafka.source.value.ValueSchemas;
import dev.segue.formats.debezium.ConnectType;
import dev.segue.formats.debezium.DebeziumRows;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.source.Follower;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceChanges;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.SourceDefinition;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code kafka} source. */
public final class KafkaSourceDefinition implements SourceDefinition<KafkaOptions> {
  private static final Set<String> CONNECTION = Set.of("bootstrapServers", "properties");
  private static final Set<String> TOPICS = Set.of("topic", "topicPattern", "assign");
  private static final Set<String> START = Set.of("startingOffsets", "startingTimestamp");

  /** The options that a search does not need, and so need not wait for. */
  private static final Set<String> UNSEARCHED =
      Set.of("startingOffsets", "startingTimestamp", "maxOffsetsPerTrigger", "onGap", "groupId");

  @Override
  public String name() {
    return "kafka";
  }

  @Override
  public Class<KafkaOptions> optionsType() {
    return KafkaOptions.class;
  }

  @Override
  public Node respell(Node options) {
    return options instanceof Node.Entries entries ? SparkOptions.respell(entries) : options;
  }

  @Override
  public SchemaOrigin schemaOrigin(KafkaOptions options) {
    if (options.schema() != null || options.format() == KafkaOptions.Format.RAW) {
      return SchemaOrigin.OPTIONS;
    }
    return options.format() == KafkaOptions.Format.AVRO
            || options.format() == KafkaOptions.Format.PROTOBUF
        ? SchemaOrigin.DATA
        : SchemaOrigin.INFERENCE;
  }

  @Override
  public SourceColumns columns(KafkaOptions options, ConnectorContext context) throws IOException {
    if (options.schema() != null) {
      return SourceColumns.of(options.schema());
    }
    if (options.format() == KafkaOptions.Format.RAW) {
      return SourceColumns.of(
          RecordColumn.schemaOf(
              options.includeHeaders() ? List.of(RecordColumn.values()) : RecordColumn.RAW, ""));
    } else if (options.format() == KafkaOptions.Format.DEBEZIUM && !options.schemas().hasAvro()) {
      return SourceColumns.of(ConnectType.UNKNOWN.tableColumns());
    } else if (options.format() == KafkaOptions.Format.JSON
        && options.schemas().schemaRegistry() == null) {
      throw new SegueException("JSON in Kafka needs a `schema`, such as `id string, ts timestamp`.")
          .withNote(
              "A later child of `followedBy` with no `steps` of its own inherits the first child's columns. `format: raw` needs no schema.");
    }
    return new ValueSchemas(options, context).require();
  }

  @Override
  public Set<String> locatingOptions(KafkaOptions options) {
    if (options.schemas().schemaRegistry() == null) {
      return SchemaOptions.KEYS;
    }
    return Stream.of(CONNECTION, TOPICS, SchemaOptions.KEYS)
        .flatMap(Set::stream)
        .collect(Collectors.toSet());
  }

  @Override
  public Map<String, String> parsingOptions(KafkaOptions options) {
    return options.times().toOptions();
  }

  @Override
  public StructType metadataColumns(KafkaOptions options) {
    return RecordColumn.schemaOf(RecordColumn.METADATA, "_");
  }

  @Override
  public @Nullable Node check(
      KafkaOptions options, Set<String> unbound, @Nullable Node position, ConnectorContext context)
      throws IOException {
    StartingPosition start =
        Collections.disjoint(unbound, START) ? StartingPosition.of(options) : null;
    Subscription subscription =
        Collections.disjoint(unbound, TOPICS) ? Subscription.of(options) : null;
    if (Collections.disjoint(unbound, SchemaOptions.KEYS)) {
      options.schemas().check(context);
    }
    if (!Collections.disjoint(unbound, CONNECTION)) {
      return position;
    }
    try (ClusterAdmin admin = new ClusterAdmin(options.connection())) {
      if (subscription == null) {
        admin.clusterId();
      } else if (start == null) {
        subscription.require(admin);
      } else {
        KafkaPosition pinned =
            new StartResolver(options, admin, context).check(KafkaPosition.read(position));
        return pinned == null ? null : NodeWriter.write(pinned);
      }
      return position;
    }
  }

  @Override
  public boolean canFollow() {
    return true;
  }

  @Override
  public List<String> claims(KafkaOptions options) {
    return options.groupId() == null
        ? List.of()
        : List.of("the consumer group `" + options.groupId() + "` (`groupId`)");
  }

  @Override
  public Optional<Follower> follower(KafkaOptions options, Set<String> exported) {
    if (options.format() == KafkaOptions.Format.DEBEZIUM) {
      // An event is no row of the history, and one that is applied again does no harm.
      if (Collections.disjoint(exported, START)
          && StartingPosition.of(options) instanceof StartingPosition.AfterHistory) {
        throw new SegueException(
                "`startingOffsets: afterHistory` cannot find change events in a history.")
            .withNote(
                "Start at `earliest`, or at `latest` if the history is read from the live table. The result is right once the topic has caught up.");
      }
      return Optional.empty();
    }
    boolean waits = !UNSEARCHED.containsAll(exported);
    if (!Collections.disjoint(exported, START)) {
      return Optional.of(new KafkaFollower(options, Follower.Start.CUT, waits));
    }
    StartingPosition start = StartingPosition.of(options);
    if (start instanceof StartingPosition.AfterHistory) {
      return Optional.of(new KafkaFollower(options, Follower.Start.AFTER_HISTORY, waits));
    }
    return start instanceof StartingPosition.Offsets offsets && offsets.isEarliest()
        ? Optional.of(new KafkaFollower(options, Follower.Start.EARLIEST, waits))
        : Optional.empty();
  }

  @Override
  public Source open(KafkaOptions options, SourceContext context) throws IOException {
    return KafkaSource.open(options, context);
  }

  @Override
  public Optional<SourceChanges> changes(KafkaOptions options, SourceColumns columns) {
    return options.format() == KafkaOptions.Format.DEBEZIUM
        ? Optional.of(DebeziumRows.changesOf(options.keys(), columns.schema()))
        : Optional.empty();
  }
}
