package dev.segue.planner.binding;

import static java.util.Objects.requireNonNull;

import dev.segue.spi.option.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Paths into a tree, as RFC 6901 spells them. */
final class JsonPointers {
  private JsonPointers() {}

  static String child(String pointer, String key) {
    return pointer + "/" + key.replace("~", "~0").replace("/", "~1");
  }

  /** A copy of a tree with the node at a pointer changed. */
  static Node replace(Node node, String pointer, UnaryOperator<Node> change) {
    if (pointer.isEmpty()) {
      return change.apply(node);
    }
    int next = pointer.indexOf('/', 1);
    String rest = next < 0 ? "" : pointer.substring(next);
    String key =
        pointer
            .substring(1, pointer.length() - rest.length())
            .replace("~1", "/")
            .replace("~0", "~");
    if (node instanceof Node.Entries map) {
      return map.with(key, replace(requireNonNull(map.get(key)), rest, change));
    }
    List<Node> items = new ArrayList<>(((Node.Items) node).items());
    int index = Integer.parseInt(key);
    items.set(index, replace(items.get(index), rest, change));
    return new Node.Items(items, node.location());
  }
}
