package dev.segue.checkpoint.log;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.segue.checkpoint.record.Claims;
import dev.segue.checkpoint.record.Overview;
import dev.segue.spi.bytes.KeyHash;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.state.StateLayout;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Reads a commit record of format 1 as one of format 2. That format had one output, one watermark,
 * and one table for each stateful step, which it knew by rank. No state file has to change.
 */
final class FormatOne {
  private static final Node ONLY_OUTPUT = Node.scalar("");
  private static final Node NOTHING = NodeWriter.write(List.of());
  private static final String COMPUTING = " computing [";

  /** An aggregate's description ends at a semicolon that is in no quotes. */
  private static final Pattern AGGREGATE =
      Pattern.compile("\\G((?:[^;'`]++|'(?:\\\\.|[^'\\\\])*+'|`[^`]*+`)++)(?:; |$)");

  private FormatOne() {}

  static Node upgrade(Node entry) {
    Node.Entries record = (Node.Entries) entry;
    Node.Entries pending = (Node.Entries) record.get("pending");
    Node.Entries upgraded =
        record
            .without("pending")
            .without("prepared")
            .with("keyGroups", Node.scalar(KeyHash.DEFAULT_GROUPS))
            .with("sequences", sequences(record, "sequences"))
            .with("departed", sequences(record, "departed"))
            .with("watermark", watermark(child(record, "watermark")))
            .with("state", state(items(record, "state")))
            .with("departedState", NOTHING)
            .with("overview", NodeWriter.write(Overview.NONE))
            .with("claims", NodeWriter.write(Claims.NONE))
            .with("dropped", dropped(child(record, "dropped")))
            .with(
                "outputs",
                NodeWriter.write(
                    List.of(
                        Map.of(
                            "id", "", "name", "", "fingerprint", "", "destinations", List.of()))))
            .with("pending", pending == null ? NOTHING : NodeWriter.write(pending(pending)));
    return record.get("prepared") instanceof Node.Entries prepared
        ? withPrepared(upgraded, requireNonNull(pending), prepared)
        : upgraded;
  }

  /** A batch whose rows were staged is now committed before they are delivered. */
  private static Node withPrepared(
      Node.Entries record, Node.Entries pending, Node.Entries prepared) {
    Node.Entries commit = (Node.Entries) upgrade(child(prepared, "commit"));
    Node rows = prepared.get("rows");
    if (rows == null) {
      return record.with("prepared", prepared.with("output", ONLY_OUTPUT).with("commit", commit));
    }
    List<Node.Entries> owed =
        pending(
            requireNonNullElse((Node.Entries) child(prepared, "commit").get("pending"), pending));
    owed.set(0, owed.get(0).with("rows", rows));
    return commit.with("pending", NodeWriter.write(owed));
  }

  /** The output's destination named the rejects folder too, so it stands for both. */
  private static List<Node.Entries> pending(Node.Entries pending) {
    return new ArrayList<>(
        List.of(
            Node.Entries.EMPTY
                .with("output", ONLY_OUTPUT)
                .with("destination", requireNonNull(pending.get("destination")))
                .with("staged", requireNonNull(pending.get("output"))),
            Node.Entries.EMPTY
                .with("output", Node.scalar("#rejects"))
                .with("staged", requireNonNull(pending.get("rejects")))));
  }

  private static Node sequences(Node.Entries record, String key) {
    return NodeWriter.write(
        items(record, key).stream()
            .map(
                sequence ->
                    sequence
                        .with("outputs", NodeWriter.write(List.of("")))
                        .with("droppedAtSeam", dropped(child(sequence, "droppedAtSeam"))))
            .toList());
  }

  private static Node dropped(Node.Entries counts) {
    return counts.with("noEventTime", Node.scalar(0)).with("failed", Node.scalar(0));
  }

  /** Every watermark step had come at least as far as the query's watermark. */
  private static Node watermark(Node.Entries watermark) {
    Node next = requireNonNull(watermark.get("next"));
    Map<String, Node> steps = new LinkedHashMap<>();
    child(watermark, "seen")
        .entries()
        .forEach((key, seen) -> steps.put(key, ((Node.Entries) seen).with("reached", next)));
    return NodeWriter.write(Map.of("least", next, "steps", steps));
  }

  private static Node state(List<Node.Entries> steps) {
    List<Map<String, Object>> records = new ArrayList<>();
    for (Node.Entries step : steps) {
      Map<String, Object> table =
          Map.of("folder", String.valueOf(records.size()), "version", child(step, "version"));
      records.add(
          Map.of(
              "step",
              requireNonNull(step.get("step")),
              "sources",
              List.of(),
              "outputs",
              List.of(""),
              "layout",
              layout(((Node.Scalar) requireNonNull(step.get("layout"))).text()),
              "tables",
              List.of(table)));
    }
    return NodeWriter.write(records);
  }

  private static StateLayout layout(String text) {
    int computing = text.indexOf(COMPUTING);
    if (computing < 0 || !text.endsWith("]")) {
      return new StateLayout(text);
    }
    String aggregates = text.substring(computing + COMPUTING.length(), text.length() - 1);
    return new StateLayout(
        text.substring(0, computing),
        AGGREGATE.matcher(aggregates).results().map(match -> match.group(1)).toList());
  }

  private static Node.Entries child(Node.Entries parent, String key) {
    return (Node.Entries) requireNonNull(parent.get(key));
  }

  private static List<Node.Entries> items(Node.Entries parent, String key) {
    return ((Node.Items) requireNonNull(parent.get(key)))
        .items().stream().map(Node.Entries.class::cast).toList();
  }
}
