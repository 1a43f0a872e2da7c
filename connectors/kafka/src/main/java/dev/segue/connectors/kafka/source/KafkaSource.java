package dev.segue.connectors.kafka.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.segue.connectors.kafka.client.ClusterAdmin;
import dev.segue.connectors.kafka.client.KafkaConnection;
import dev.segue.connectors.kafka.client.Throttle;
import dev.segue.connectors.kafka.source.fetch.BatchPace;
import dev.segue.connectors.kafka.source.fetch.KafkaSplit;
import dev.segue.connectors.kafka.source.fetch.SearchSplit;
import dev.segue.connectors.kafka.source.fetch.TopicLayout;
import dev.segue.connectors.kafka.source.value.ValueFormat;
import dev.segue.formats.text.TypeOrigin;
import dev.segue.spi.error.UnavailableException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.source.Backlog;
import dev.segue.spi.source.EventTime;
import dev.segue.spi.source.Follower;
import dev.segue.spi.source.HistoryEnd;
import dev.segue.spi.source.Hold;
import dev.segue.spi.source.PartitionLag;
import dev.segue.spi.source.PartitionStart;
import dev.segue.spi.source.Preview;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.Replayable;
import dev.segue.spi.source.Source;
import dev.segue.spi.source.SourceContext;
import dev.segue.spi.source.Split;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** An active Kafka source: it plans ranges of offsets, and moves past them. */
final class KafkaSource implements Source, Replayable {
  /**
   * The most splits in a batch, and so the most consumers. Beyond that, neighbouring partitions
   * share one.
   */
  private static final int MOST_SPLITS = 16;

  /**
   * A batch below this size is one split, since one fetch for all partitions is quicker than one
   * for each.
   */
  private static final int FEW_OFFSETS = 1000;

  private static final int SLOT_OF_FEW = -1;

  private static final Duration TRANSACTION_POLL = Duration.ofMillis(500);
  private static final Duration TRANSACTION_WARNING = Duration.ofSeconds(5);

  private final KafkaOptions options;
  private final SourceContext context;
  private final ClusterAdmin admin;
  private final ValueFormat format;
  private final Partitions partitions;
  private final ArrivalWatcher watcher;
  private final @Nullable LagReporter lagReporter;
  private final StartResolver start;
  private KafkaPosition origin;
  private @Nullable HistoryEnd historyEnd;
  private List<Partition> planned = List.of();
  private boolean userLimited;
  private boolean warnedOfQuota;
  private final long firstOffsets;

  private KafkaSource(KafkaOptions options, SourceContext context, ClusterAdmin admin)
      throws IOException {
    this.options = options;
    this.context = context;
    this.admin = admin;
    TypeOrigin types =
        options.schema() == null ? TypeOrigin.ofUndeclared(context.columns()) : TypeOrigin.DECLARED;
    format = ValueFormat.of(options, types, context.columns().notes(), context);
    watcher = new ArrivalWatcher(options.connection());
    lagReporter =
        options.groupId() == null ? null : new LagReporter(options.groupId(), admin, context);
    Gaps gaps = new Gaps(options.onGap(), context::gap);
    start = new StartResolver(options, admin, context);
    historyEnd = context.historyEnd();
    origin = start.open(KafkaPosition.read(context.position()), historyEnd, gaps);
    partitions = new Partitions(admin, options, context.end(), gaps);
    partitions.open(origin, historyEnd);
    firstOffsets = partitions.sum(partition -> partition.next);
  }

  static KafkaSource open(KafkaOptions options, SourceContext context) throws IOException {
    ClusterAdmin admin = new ClusterAdmin(options.connection());
    try {
      return new KafkaSource(options, context, admin);
    } catch (IOException | RuntimeException e) {
      admin.close();
      throw e;
    }
  }

  @Override
  public void refresh() throws IOException {
    partitions.refresh();
    if (lagReporter != null) {
      lagReporter.sendIfDue();
    }
  }

  @Override
  public Backlog backlog() {
    long done = Math.max(0, partitions.sum(partition -> partition.next) - firstOffsets);
    return new Backlog(partitions.sum(Partition::waiting), done, "records", userLimited);
  }

  @Override
  public List<Split> plan() throws IOException {
    return plan(Long.MAX_VALUE);
  }

  @Override
  public Optional<Preview> preview(EventTime time) {
    long waiting = partitions.sum(Partition::waiting);
    long limit = Math.min(userLimit(), context.targetRows());
    return Optional.of(new Preview(Math.min(waiting, limit), waiting <= limit, List::of));
  }

  @Override
  public List<Split> plan(long mostRows) throws IOException {
    awaitOpenTransactions();
    long[] readable = partitions.all().stream().mapToLong(Partition::readable).toArray();
    long limit = Math.max(1, Math.min(Math.min(userLimit(), mostRows), context.targetRows()));
    userLimited = limit == userLimit() && partitions.sum(Partition::readable) > limit;
    long[] shares = LimitAllocator.of(readable, limit, partitions.sum(partition -> partition.next));
    planned =
        IntStream.range(0, shares.length)
            .filter(index -> shares[index] > 0)
            .mapToObj(partitions.all()::get)
            .toList();
    return List.copyOf(splits(shares));
  }

  @Override
  public void advance(List<Node> results) throws IOException {
    List<KafkaSplit.Result> splits =
        results.stream().map(result -> NodeReader.read(result, KafkaSplit.Result.class)).toList();
    long metadataMillis =
        splits.stream().mapToLong(KafkaSplit.Result::metadataMillis).min().orElse(0);
    if (!partitions.areSameTopics(Duration.ofMillis(metadataMillis))) {
      partitions.survey();
      throw new UnavailableException(
          options + " was recreated while a batch was read from it.", null);
    }
    origin = origin.asStarted();
    Iterator<Partition> read = planned.iterator();
    boolean outOfRange = false;
    for (KafkaSplit.Result split : splits) {
      if (split.throttled() && !warnedOfQuota) {
        warnedOfQuota = true;
        context.warn(
            Throttle.describe(
                options.connection(), "reads of topic `" + planned.get(0).id.topic() + "`"));
      }
      for (KafkaSplit.Reached reached : split.ranges()) {
        Partition partition = read.next();
        partition.advance(reached);
        userLimited &= reached.stop() == KafkaSplit.Stop.END;
        outOfRange |= reached.stop() == KafkaSplit.Stop.OUT_OF_RANGE;
      }
    }
    if (outOfRange) {
      partitions.survey();
    }
  }

  @Override
  public Node position() {
    return NodeWriter.write(origin.movedTo(partitions.topics()));
  }

  @Override
  public Node describeOffset() {
    Map<String, Map<Integer, Long>> offsets = new LinkedHashMap<>();
    for (Partition partition : partitions.all()) {
      offsets
          .computeIfAbsent(partition.id.topic(), topic -> new LinkedHashMap<>())
          .put(partition.id.partition(), partition.next);
    }
    return NodeWriter.write(offsets);
  }

  @Override
  public List<PartitionLag> partitions() {
    return partitions.all().stream()
        .map(partition -> new PartitionLag(partition.lane, partition.next, partition.waiting()))
        .toList();
  }

  @Override
  public void committed() throws IOException {
    if (lagReporter != null) {
      lagReporter.committed(partitions.all());
    }
  }

  @Override
  public boolean keepsEarlierPositions() {
    return true;
  }

  @Override
  public Hold hold(EventTime time) {
    Set<String> behind = new HashSet<>();
    for (Partition partition : partitions.all()) {
      if (partition.waiting() > 0) {
        behind.add(partition.lane);
      }
    }
    return new Hold.Lanes(behind);
  }

  @Override
  public void awaitData(Duration most) throws InterruptedException {
    watcher.await(partitions.all(), most);
  }

  @Override
  public List<PartitionStart> starts() throws IOException {
    Map<TopicPartition, Instant> times = new HashMap<>();
    for (KafkaSplit split :
        splits(partitions.all().stream().mapToLong(Partition::readable).toArray())) {
      times.putAll(split.firstTimes(context.resources()));
    }
    return partitions.all().stream()
        .map(
            partition ->
                new PartitionStart(
                    partition.lane,
                    partition.next,
                    times.get(partition.id),
                    start.passedCutOf(partition.id)))
        .toList();
  }

  @Override
  public @Nullable HistoryEnd historyEnd() {
    historyEnd = historyEnd == null ? null : HistoryStart.remaining(historyEnd, partitions.all());
    return historyEnd;
  }

  @Override
  public List<Split> replay(Projection projection, boolean drained) throws IOException {
    List<TopicPartition> ids = partitions.all().stream().map(partition -> partition.id).toList();
    var earliest = admin.offsets(ids, OffsetSpec.earliest(), options.isolation());
    List<Split> splits = new ArrayList<>();
    for (Partition partition : partitions.all()) {
      long end = Math.min(partition.end, partition.stable);
      for (long from = requireNonNull(earliest.get(partition.id)).offset();
          from < end;
          from += context.targetRows()) {
        Follower.Range range = new Follower.Range(from, Math.min(end, from + context.targetRows()));
        splits.add(
            new SearchSplit(
                options.connection(), partition.id, List.of(range), format, projection));
      }
    }
    return splits;
  }

  @Override
  public long size() {
    return partitions.sum(partition -> partition.end);
  }

  @Override
  public void close() {
    if (lagReporter != null) {
      KafkaConnection.close(lagReporter);
    }
    watcher.close();
    admin.close();
  }

  private long userLimit() {
    return requireNonNullElse(options.maxOffsetsPerTrigger(), Long.MAX_VALUE);
  }

  /**
   * A fixed end may lie beyond an open transaction, and nothing can be read until that has ended.
   */
  private void awaitOpenTransactions() throws IOException {
    long warnAtNanos = System.nanoTime() + TRANSACTION_WARNING.toNanos();
    boolean warned = false;
    while (partitions.sum(Partition::readable) == 0 && partitions.sum(Partition::waiting) > 0) {
      List<Partition> held =
          partitions.all().stream().filter(partition -> partition.waiting() > 0).toList();
      if (!warned && System.nanoTime() - warnAtNanos > 0) {
        warned = true;
        context.warn(
            held.get(0).lane
                + " cannot be drained until the transaction that is open at offset "
                + held.get(0).stable
                + " ends.");
      }
      try {
        watcher.await(held, TRANSACTION_POLL);
      } catch (InterruptedException e) {
        throw options.connection().explain("wait for a transaction", e);
      }
      partitions.refresh();
    }
  }

  /**
   * Splits for so many offsets of each partition. A partition keeps its slot from batch to batch,
   * and so its consumer.
   */
  private List<KafkaSplit> splits(long[] shares) {
    List<Partition> all = partitions.all();
    long total = Arrays.stream(shares).sum();
    double bytesPerOffset = (double) context.targetBytes() / (double) Math.max(1, total);
    SortedMap<Integer, List<KafkaSplit.Range>> bySlot = new TreeMap<>();
    for (int index = 0; index < shares.length; index++) {
      Partition partition = all.get(index);
      if (shares[index] > 0) {
        int slot =
            total < FEW_OFFSETS
                ? SLOT_OF_FEW
                : index * Math.min(MOST_SPLITS, all.size()) / all.size();
        bySlot
            .computeIfAbsent(slot, first -> new ArrayList<>())
            .add(
                new KafkaSplit.Range(
                    partition.id,
                    partition.epoch.number(),
                    partition.next,
                    partition.next + shares[index],
                    (long) (bytesPerOffset * (double) shares[index])));
      }
    }
    TopicLayout layout = partitions.layout();
    List<KafkaSplit> splits = new ArrayList<>();
    long now = System.currentTimeMillis();
    long before = 0;
    for (var slot : bySlot.entrySet()) {
      KafkaSplit split =
          new KafkaSplit(
              options.connection(),
              layout,
              slot.getKey(),
              slot.getValue(),
              format,
              context.projection(),
              new BatchPace(now, before, total));
      splits.add(split);
      before += split.estimatedRows();
    }
    return splits;
  }
}
