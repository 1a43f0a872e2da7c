package dev.segue.connectors.kafka.source;

import static java.util.Objects.requireNonNull;

import dev.segue.connectors.kafka.client.ClusterAdmin;
import dev.segue.connectors.kafka.client.KafkaConnection;
import dev.segue.connectors.kafka.client.Lanes;
import dev.segue.connectors.kafka.source.fetch.SearchSplit;
import dev.segue.connectors.kafka.source.value.ValueFormat;
import dev.segue.formats.text.TypeOrigin;
import dev.segue.spi.connector.ConnectorContext;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.source.Follower;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.Split;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;

/** Lets the engine sample a Kafka source's partitions, to find where the history before it ends. */
record KafkaFollower(KafkaOptions options, Follower.Start start, boolean waitsForExports)
    implements Follower {

  @Override
  public List<String> matchBy() {
    return options.matchBy().stream().map(ColumnName::name).toList();
  }

  @Override
  public Log describe(ConnectorContext context) throws IOException {
    Subscription subscription = Subscription.of(options);
    try (ClusterAdmin admin = new ClusterAdmin(options.connection())) {
      Map<TopicPartition, String> topicIds = Subscription.topicIds(subscription.require(admin));
      Set<TopicPartition> all = topicIds.keySet();
      var first = admin.offsets(all, OffsetSpec.earliest(), options.isolation());
      var end = admin.offsets(all, OffsetSpec.latest(), options.isolation());
      var pendingEnd = admin.offsets(all, OffsetSpec.latest(), IsolationLevel.READ_UNCOMMITTED);
      Map<Extent, TopicPartition> extents = new LinkedHashMap<>();
      topicIds.forEach(
          (partition, topicId) ->
              extents.put(
                  new Extent(
                      Lanes.of(partition),
                      topicId,
                      requireNonNull(first.get(partition)).offset(),
                      requireNonNull(end.get(partition)).offset(),
                      requireNonNull(pendingEnd.get(partition)).offset()),
                  partition));
      // The history may hold a record in converted form, so the search converts freely.
      return new Topics(
          admin.clusterId() + subscription,
          extents,
          options.connection(),
          ValueFormat.of(options, TypeOrigin.DECLARED, null, context));
    }
  }

  private record Topics(
      String identity,
      Map<Extent, TopicPartition> extents,
      KafkaConnection connection,
      ValueFormat format)
      implements Log {

    @Override
    public List<Extent> partitions() {
      return List.copyOf(extents.keySet());
    }

    @Override
    public Split read(String partition, List<Range> ranges, Projection projection) {
      Map.Entry<Extent, TopicPartition> found =
          extents.entrySet().stream()
              .filter(each -> each.getKey().name().equals(partition))
              .findFirst()
              .orElseThrow();
      Map<String, String> properties = new HashMap<>(connection.properties());
      if (ranges.get(0).from() >= found.getKey().end()) {
        properties.put("isolation.level", "read_uncommitted");
      }
      return new SearchSplit(
          new KafkaConnection(connection.servers(), properties),
          found.getValue(),
          List.copyOf(ranges),
          format,
          projection);
    }
  }
}
