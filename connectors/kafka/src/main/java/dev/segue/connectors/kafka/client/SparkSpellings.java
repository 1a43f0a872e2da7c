package dev.segue.connectors.kafka.client;

import static java.util.Objects.requireNonNullElse;

import dev.segue.spi.connector.OptionKeys;
import dev.segue.spi.option.Node;
import java.util.Map;

/** Spark's names for the options that reach a cluster. */
public final class SparkSpellings {
  private static final String CLIENT_PREFIX = "kafka.";

  private SparkSpellings() {}

  /**
   * Turns {@code kafka.bootstrap.servers} into {@code bootstrapServers}, and moves other {@code
   * kafka.*} into {@code properties}.
   */
  public static Node.Entries connection(Node.Entries options) {
    Node.Entries result = OptionKeys.rename(options, "kafka.bootstrap.servers", "bootstrapServers");
    for (Map.Entry<String, Node> option : result.entries().entrySet()) {
      String key = option.getKey();
      Node given =
          requireNonNullElse(
              result.get("properties"), new Node.Entries(Map.of(), option.getValue().location()));
      if (key.regionMatches(true, 0, CLIENT_PREFIX, 0, CLIENT_PREFIX.length())
          && given instanceof Node.Entries properties) {
        result =
            result
                .without(key)
                .with(
                    "properties",
                    properties.with(key.substring(CLIENT_PREFIX.length()), option.getValue()));
      }
    }
    return result;
  }
}
