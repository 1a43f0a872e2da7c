package dev.segue.spi.step;

import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A source, step or sink: the name of its definition, and its properties as written.
 *
 * <p>The properties of a {@code loop} or {@code if} hold their steps as a job file does: a list of
 * one-key maps.
 */
public record Component(String name, Node properties) implements Serializable {
  public Location location() {
    return properties.location();
  }

  /** Reads a list of one-key maps. */
  public static List<Component> listOf(Node steps) {
    List<Component> components = new ArrayList<>();
    for (Node item :
        steps instanceof Node.Items list
            ? list.items()
            : steps.isNull() ? List.<Node>of() : List.of(steps)) {
      if (item instanceof Node.Scalar scalar && scalar.value() instanceof String name) {
        components.add(new Component(name, new Node.Entries(Map.of(), item.location())));
      } else if (item instanceof Node.Entries map && map.entries().size() == 1) {
        map.entries()
            .forEach((name, properties) -> components.add(new Component(name, properties)));
      } else {
        String found =
            item instanceof Node.Entries map
                ? " This one has " + String.join(", ", map.entries().keySet()) + "."
                : "";
        throw new SegueException(
                "a step is a map with one key, such as `- filter: amount > 0`." + found)
            .withNote(
                "Start each step with `- `, indent its properties below it, and quote text that holds a comma.")
            .at(item.location());
      }
    }
    return components;
  }
}
