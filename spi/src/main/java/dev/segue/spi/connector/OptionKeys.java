package dev.segue.spi.connector;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.Slot;
import java.util.Map;

/** Gives a connector's options the keys that its record has. */
public final class OptionKeys {
  private OptionKeys() {}

  /**
   * Options in a connector's own spelling. A program's keys may be in any letter case, as in Spark.
   * A job file's must fit its JSON Schema.
   */
  public static Node respell(ConnectorDefinition<?> connector, Node options) {
    if (options.location().isKnown() || !(options instanceof Node.Entries given)) {
      return connector.respell(options);
    }
    Node.Entries own = given;
    for (Slot slot : Slot.flattened(connector.optionsType())) {
      own = rename(own, slot.key(), slot.key());
    }
    return connector.respell(own);
  }

  /** Gives an option its own name. The letter case of the other name does not matter. */
  public static Node.Entries rename(Node.Entries options, String otherName, String ownName) {
    for (Map.Entry<String, Node> option : options.entries().entrySet()) {
      if (option.getKey().equalsIgnoreCase(otherName) && !option.getKey().equals(ownName)) {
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
