package dev.segue.connectors.kafka.client;

import org.apache.kafka.common.TopicPartition;

/** Names a partition in origins, holds and messages. */
public final class Lanes {
  private Lanes() {}

  public static String of(TopicPartition partition) {
    return "topic " + partition.topic() + ", partition " + partition.partition();
  }
}
