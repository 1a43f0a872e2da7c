package dev.segue.connectors.kafka.source;

import static java.util.Objects.requireNonNull;

import dev.segue.connectors.kafka.client.SparkSpellings;
import dev.segue.spi.connector.OptionKeys;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeReader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Spark's spellings and defaults for the source. */
final class SparkOptions {
  private static final Pattern EPOCH_MILLIS = Pattern.compile("\\d{1,15}");

  private SparkOptions() {}

  static Node.Entries respell(Node.Entries given) {
    Node.Entries options =
        SparkSpellings.connection(OptionKeys.rename(given, "kafka.group.id", "groupId"));
    for (String shared : List.of("startingOffsets", "startingTimestamp", "maxOffsetsPerTrigger")) {
      options = OptionKeys.rename(options, shared, shared);
    }
    if (options.get("startingTimestamp") instanceof Node.Scalar time
        && EPOCH_MILLIS.matcher(time.text()).matches()) {
      options =
          options.with(
              "startingTimestamp",
              text(Instant.ofEpochMilli(Long.parseLong(time.text())).toString(), time));
    }
    options = failOnDataLoss(options);
    if (options.get("assign") instanceof Node.Scalar json && json.text().strip().startsWith("{")) {
      return withSparkDefaults(options.with("assign", assignment(json)));
    }
    Node.Entries subscribed =
        OptionKeys.rename(
            OptionKeys.rename(options, "subscribe", "topic"), "subscribePattern", "topicPattern");
    return subscribed.equals(options) ? options : withSparkDefaults(subscribed);
  }

  private static Node.Entries failOnDataLoss(Node.Entries given) {
    Node.Entries options = OptionKeys.rename(given, "failOnDataLoss", "onGap");
    if (options.equals(given)) {
      return given;
    }
    Node flag = requireNonNull(options.get("onGap"));
    try {
      return options.with(
          "onGap", text(NodeReader.read(flag, Boolean.class) ? "fail" : "warn", flag));
    } catch (SegueException e) {
      throw e.within("failOnDataLoss");
    }
  }

  private static Node.Entries withSparkDefaults(Node.Entries given) {
    Node.Entries options = given;
    if (options.get("topic") instanceof Node.Scalar names && names.text().contains(",")) {
      List<Node> topics = new ArrayList<>();
      for (String name : names.text().split(",")) {
        topics.add(new Node.Scalar(name.strip(), name.strip(), names.verbatim(), names.location()));
      }
      options = options.with("topic", new Node.Items(topics, names.location()));
    }
    if (options.get("format") == null) {
      options = options.with("format", text("raw", given));
    }
    if (options.get("startingOffsets") == null && options.get("startingTimestamp") == null) {
      options = options.with("startingOffsets", text("latest", given));
    }
    return options;
  }

  private static Node assignment(Node.Scalar json) {
    try {
      return NodeJson.parse(json.text());
    } catch (SegueException e) {
      throw e.within("assign").at(json.location());
    }
  }

  private static Node text(String value, Node place) {
    return Node.verbatim(value, place.location());
  }
}
