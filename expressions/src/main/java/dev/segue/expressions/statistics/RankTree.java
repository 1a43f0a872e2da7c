package dev.segue.expressions.statistics;

import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Counts keys, and finds the one of a rank, each in logarithmic time. It is a treap. */
final class RankTree {
  private static final class Node {
    private final long key;
    private final int priority = ThreadLocalRandom.current().nextInt();
    private long count;

    /** Its count and those of all below it. */
    private long total;

    private @Nullable Node left;
    private @Nullable Node right;

    Node(long key) {
      this.key = key;
    }
  }

  private @Nullable Node root;

  long total() {
    return totalOf(root);
  }

  /** A negative count takes back earlier ones. */
  void add(long key, long count) {
    root = add(root, key, count);
  }

  /** The key of a rank from 1 to the total. */
  long withRank(long rank) {
    long key = 0;
    long rest = rank;
    for (Node node = root; node != null && rest > 0; ) {
      if (rest <= totalOf(node.left)) {
        node = node.left;
      } else {
        key = node.key;
        rest -= totalOf(node.left) + node.count;
        node = node.right;
      }
    }
    return key;
  }

  private static Node add(@Nullable Node subtree, long key, long count) {
    Node node = subtree == null ? new Node(key) : subtree;
    node.total += count;
    if (key == node.key) {
      node.count += count;
      return node;
    }
    Node child = add(key < node.key ? node.left : node.right, key, count);
    boolean rises = child.priority > node.priority;
    if (key < node.key) {
      node.left = rises ? child.right : child;
      child.right = rises ? node : child.right;
    } else {
      node.right = rises ? child.left : child;
      child.left = rises ? node : child.left;
    }
    if (!rises) {
      return node;
    }
    child.total = node.total;
    node.total = totalOf(node.left) + node.count + totalOf(node.right);
    return child;
  }

  private static long totalOf(@Nullable Node node) {
    return node == null ? 0 : node.total;
  }
}
