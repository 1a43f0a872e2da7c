package dev.segue.connectors.kafka.client;

import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.UnavailableException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicCollection;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * Sends admin requests to a cluster. Each gets an answer or a clear error within {@link
 * KafkaConnection#REQUEST_TIMEOUT}.
 */
public final class ClusterAdmin implements AutoCloseable {
  /** How long a topic that was never seen may take to show, such as one that was just made. */
  public static final Duration BRIEFLY = Duration.ofSeconds(1);

  /** How long a topic that has been used must be missing before it counts as deleted. */
  public static final Duration UNTIL_DELETED = Duration.ofSeconds(5);

  private static final Duration PAUSE_BETWEEN_LOOKS = Duration.ofMillis(100);

  /** One look at some topics. */
  public interface Look {
    SortedMap<String, TopicDescription> take() throws IOException;
  }

  private final KafkaConnection connection;
  private final Admin admin;

  public ClusterAdmin(KafkaConnection connection) {
    this.connection = connection;
    this.admin = connection.client(Map.of("retry.backoff.ms", "20"), Admin::create);
  }

  /** Tells one cluster from another, whatever its address. */
  public String clusterId() throws IOException {
    return await("describe the cluster", admin.describeCluster().clusterId());
  }

  /** The names of all topics but Kafka's own. */
  public Set<String> topicNames() throws IOException {
    return await("list the topics", admin.listTopics().names());
  }

  /** Describes those of the topics that exist, in order of name. */
  public SortedMap<String, TopicDescription> describe(Collection<String> topics)
      throws IOException {
    SortedMap<String, TopicDescription> found = new TreeMap<>();
    for (var answer : admin.describeTopics(topics).topicNameValues().entrySet()) {
      try {
        found.put(
            answer.getKey(), await("reach topic `" + answer.getKey() + "`", answer.getValue()));
      } catch (UnavailableException e) {
        if (!(e.getCause() instanceof UnknownTopicOrPartitionException)) {
          throw e;
        }
      }
    }
    return found;
  }

  /**
   * Whether topics with all these ids are there. That is one request, where {@link #describe} makes
   * two. Any refusal counts as no.
   */
  public boolean hasTopics(Collection<String> ids) throws InterruptedIOException {
    KafkaFuture<Map<Uuid, TopicDescription>> answer =
        admin
            .describeTopics(TopicCollection.ofTopicIds(ids.stream().map(Uuid::fromString).toList()))
            .allTopicIds();
    return arrives(answer, BRIEFLY) && !answer.isCompletedExceptionally();
  }

  /**
   * Looks until it finds all that is expected, or time is up. A broker that has just started may
   * not know a topic yet, so one answer is no proof that it is gone.
   */
  public SortedMap<String, TopicDescription> lookUntil(
      Look look, Predicate<SortedMap<String, TopicDescription>> isComplete, Duration most)
      throws IOException {
    SortedMap<String, TopicDescription> found = look.take();
    long endNanos = System.nanoTime() + most.toNanos();
    while (!isComplete.test(found) && System.nanoTime() - endNanos < 0) {
      try {
        Thread.sleep(PAUSE_BETWEEN_LOOKS.toMillis());
      } catch (InterruptedException e) {
        throw connection.explain("wait", e);
      }
      found = look.take();
    }
    return found;
  }

  /**
   * Describes a topic, or throws if it does not exist. A broker that knows no topic at all may be
   * starting.
   */
  public TopicDescription require(String topic) throws IOException {
    Look look = () -> describe(List.of(topic));
    TopicDescription found = lookUntil(look, topics -> !topics.isEmpty(), BRIEFLY).get(topic);
    if (found == null && topicNames().isEmpty()) {
      found = lookUntil(look, topics -> !topics.isEmpty(), UNTIL_DELETED).get(topic);
    }
    if (found == null) {
      throw missing(topic);
    }
    return found;
  }

  /** The topics' descriptions if they come in time, and else none. */
  Collection<TopicDescription> glance(Collection<String> topics, Duration most)
      throws InterruptedIOException {
    KafkaFuture<Map<String, TopicDescription>> answer =
        admin.describeTopics(topics).allTopicNames();
    return arrives(answer, most) && !answer.isCompletedExceptionally()
        ? answer.toCompletionStage().toCompletableFuture().join().values()
        : List.of();
  }

  /** The error for a topic that does not exist, with the nearest that does. */
  public SegueException missing(String topic) throws IOException {
    String advice =
        Names.nearest(topic, topicNames())
            .map(near -> "Did you mean `" + near + "`?")
            .orElse("Create it first.");
    return new SegueException(
        "there is no topic `" + topic + "` in Kafka at " + connection.servers() + ". " + advice);
  }

  /** Asks for one offset of each partition, without waiting for the answer. */
  public KafkaFuture<Map<TopicPartition, ListOffsetsResultInfo>> requestOffsets(
      Collection<TopicPartition> partitions, OffsetSpec which, IsolationLevel isolation) {
    Map<TopicPartition, OffsetSpec> request = new HashMap<>();
    for (TopicPartition partition : partitions) {
      request.put(partition, which);
    }
    return admin.listOffsets(request, new ListOffsetsOptions(isolation)).all();
  }

  /** One offset of each partition. It is negative for a time that no record reaches. */
  public Map<TopicPartition, ListOffsetsResultInfo> offsets(
      Collection<TopicPartition> partitions, OffsetSpec which, IsolationLevel isolation)
      throws IOException {
    return partitions.isEmpty()
        ? Map.of()
        : awaitOffsets(partitions, requestOffsets(partitions, which, isolation));
  }

  /** Waits for the answer to {@link #requestOffsets}. */
  public <T> T awaitOffsets(Collection<TopicPartition> partitions, Future<T> answer)
      throws IOException {
    try {
      return await("look up offsets", answer);
    } catch (UnavailableException e) {
      throw OfflinePartitions.blame(e, connection, partitions);
    }
  }

  /** A group's offsets, without those that an open transaction has written. */
  public Map<TopicPartition, OffsetAndMetadata> groupOffsets(String group) throws IOException {
    return await(
        "read the offsets of group `" + group + "`",
        admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata());
  }

  /** Fences the producer that has a transactional id, and ends its open transaction. */
  public void fence(String transactionalId) throws IOException {
    await(
        "end the transaction of `" + transactionalId + "`",
        admin.fenceProducers(Set.of(transactionalId)).all());
  }

  /** Sets a group's offsets, without waiting for the answer. */
  public KafkaFuture<Void> requestCommit(
      String group, Map<TopicPartition, OffsetAndMetadata> offsets) {
    return admin.alterConsumerGroupOffsets(group, offsets).all();
  }

  /**
   * Waits for an answer.
   *
   * @param doing what was asked, for the error
   */
  public <T> T await(String doing, Future<T> answer) throws IOException {
    if (!arrives(answer, KafkaConnection.REQUEST_TIMEOUT)) {
      throw connection.silent(doing);
    }
    try {
      return answer.get();
    } catch (ExecutionException | InterruptedException e) {
      throw connection.explain(doing, e);
    }
  }

  /** Waits at most this long, and tells whether an answer or a failure came. */
  public boolean arrives(Future<?> answer, Duration most) throws InterruptedIOException {
    try {
      answer.get(most.toMillis(), TimeUnit.MILLISECONDS);
      return true;
    } catch (ExecutionException | TimeoutException e) {
      return answer.isDone();
    } catch (InterruptedException e) {
      throw connection.explain("wait", e);
    }
  }

  @Override
  public void close() {
    KafkaConnection.close(() -> admin.close(Duration.ofMillis(1)));
  }
}
