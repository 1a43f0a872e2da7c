package dev.segue.connectors.kafka.source.fetch;

import java.io.Serializable;
import java.util.List;

/**
 * The topics that a source has. A reader serves one layout, so that it never mixes a topic with a
 * later one of the same name, nor hands out what it fetched from a log that has been truncated.
 *
 * @param elections changes whenever a partition gets a new leader
 */
public record TopicLayout(List<String> topicIds, int partitions, long elections)
    implements Serializable {}
