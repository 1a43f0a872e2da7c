package dev.segue.connectors.kafka.client;

import static java.util.Objects.requireNonNullElse;

import dev.segue.spi.error.SegueException;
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
    Node.Entries result = rename(options, "kafka.bootstrap.servers", "bootstrapServers");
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

  /** Gives an option its own name. As in Spark, letter case does not matter. */
  public static Node.Entries rename(Node.Entries options, String sparkName, String ownName) {
    for (Map.Entry<String, Node> option : options.entries().entrySet()) {
      if (option.getKey().equalsIgnoreCase(sparkName) && !option.getKey().equals(ownName)) {
        if (options.get(ownName) != null) {
          throw new SegueException(
                  "`"
                      + option.getKey()
                      + "` is another name for `"
                      + ownName
                      + "`. Give only one of them.")
              .at(option.getValue().location());
        }
        return options.without(option.getKey()).with(ownName, option.getValue());
      }
    }
    return options;
  }
}
