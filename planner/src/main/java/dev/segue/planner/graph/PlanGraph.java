package dev.segue.planner.graph;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Some nodes, with all that they read. */
public final class PlanGraph {
  private final List<PlanNode> roots;

  /** Each node comes after its inputs, and those in the order written. */
  private final Map<NodeId, PlanNode> nodes = new LinkedHashMap<>();

  private final Map<NodeId, List<PlanNode>> consumers = new HashMap<>();

  /** Walks without recursion, since a chain may have thousands of nodes. */
  public PlanGraph(List<PlanNode> roots) {
    this.roots = List.copyOf(roots);
    Deque<PlanNode> path = new ArrayDeque<>(roots);
    while (!path.isEmpty()) {
      PlanNode node = path.peek();
      Optional<PlanNode> unseen =
          node.inputs().stream().filter(input -> !nodes.containsKey(input.id())).findFirst();
      if (unseen.isPresent()) {
        path.push(unseen.get());
      } else if (nodes.putIfAbsent(path.pop().id(), node) == null) {
        node.inputs()
            .forEach(
                input ->
                    consumers.computeIfAbsent(input.id(), unused -> new ArrayList<>()).add(node));
      }
    }
  }

  /** A node, with all that it reads. */
  public static PlanGraph below(PlanNode node) {
    return new PlanGraph(List.of(node));
  }

  /** The nodes that nothing reads. Those of a job's plan write its outputs. */
  public List<PlanNode> roots() {
    return roots;
  }

  /** Every node, inputs first. */
  public List<PlanNode> nodes() {
    return List.copyOf(nodes.values());
  }

  /** The nodes of a kind of operation, inputs first. */
  public List<PlanNode> nodes(Class<? extends Operation> kind) {
    return nodes(node -> kind.isInstance(node.operation()));
  }

  public List<PlanNode> nodes(Predicate<PlanNode> test) {
    return nodes.values().stream().filter(test).toList();
  }

  /** Every node, each before its inputs. */
  public List<PlanNode> nodesFromRoots() {
    List<PlanNode> reversed = new ArrayList<>(nodes.values());
    Collections.reverse(reversed);
    return reversed;
  }

  /** The operations of a kind, inputs first. */
  public <T extends Operation> List<T> operations(Class<T> kind) {
    return nodes(kind).stream().map(node -> node.operation(kind)).toList();
  }

  /** The nodes of the sequences, by their indexes. */
  public List<PlanNode> sequences() {
    return nodes(Operation.Sequence.class).stream()
        .sorted(Comparator.comparingInt(node -> node.operation(Operation.Sequence.class).index()))
        .toList();
  }

  public PlanNode node(NodeId id) {
    return requireNonNull(nodes.get(id));
  }

  /** The nodes that read a node, once for each edge. */
  public List<PlanNode> consumers(PlanNode node) {
    return consumers.getOrDefault(node.id(), List.of());
  }

  /** Whether a node's rows are needed more than once in a batch. */
  public boolean isShared(PlanNode node) {
    return consumers(node).size() > 1 && !(node.operation() instanceof Operation.BodyInput);
  }

  /** A node, and all the nodes that its rows reach. */
  public List<PlanNode> downstream(PlanNode node) {
    List<PlanNode> found = new ArrayList<>(List.of(node));
    Set<NodeId> seen = new HashSet<>();
    for (int next = 0; next < found.size(); next++) {
      consumers(found.get(next)).stream()
          .filter(consumer -> seen.add(consumer.id()))
          .forEach(found::add);
    }
    return found;
  }

  /** The ids of the outputs that a node's rows reach, sorted. */
  public List<String> outputsOf(PlanNode node) {
    return downstream(node).stream()
        .map(PlanNode::operation)
        .filter(Operation.Write.class::isInstance)
        .map(write -> ((Operation.Write) write).id())
        .sorted()
        .toList();
  }

  /**
   * This graph with each node replaced, inputs first. The change gets a node with its new inputs.
   */
  public PlanGraph transform(UnaryOperator<PlanNode> change) {
    Map<NodeId, PlanNode> replaced = new HashMap<>();
    UnaryOperator<PlanNode> replacement = node -> requireNonNull(replaced.get(node.id()));
    for (PlanNode node : nodes.values()) {
      replaced.put(
          node.id(),
          change.apply(node.withInputs(node.inputs().stream().map(replacement).toList())));
    }
    return new PlanGraph(roots.stream().map(replacement).toList());
  }
}
