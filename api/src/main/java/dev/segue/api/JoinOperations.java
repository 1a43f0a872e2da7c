package dev.segue.api;

import dev.segue.spi.option.Node;
import dev.segue.spi.step.OtherInput;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The methods of a {@link Dataset} that join it with another stream, or with a static table from
 * {@link Session#read}.
 *
 * <p>A join is {@code inner}, {@code left}, {@code right}, {@code full}, {@code semi} or {@code
 * anti}, in any of Spark's spellings.
 */
public abstract class JoinOperations extends RowOperations {
  JoinOperations() {}

  /** An inner join on a column that both sides have. */
  public final Dataset<Row> join(Dataset<?> other, String key) {
    return join(other, key, "inner");
  }

  /** An inner join on columns that both sides have. */
  public final Dataset<Row> join(Dataset<?> other, String[] keys) {
    return join(other, keys, "inner");
  }

  /** An inner join of the pairs that meet a condition. */
  public final Dataset<Row> join(Dataset<?> other, Column condition) {
    return join(other, condition, "inner");
  }

  /** A join on a column that both sides have. */
  public final Dataset<Row> join(Dataset<?> other, String key, String how) {
    return join(other, List.of(key), how);
  }

  /** A join on columns that both sides have. */
  public final Dataset<Row> join(Dataset<?> other, String[] keys, String how) {
    return join(other, List.of(keys), how);
  }

  /** A join on columns that both sides have. They come out once, first. */
  public final Dataset<Row> join(Dataset<?> other, List<String> keys, String how) {
    return joining(other, keys, how, Node.Entries.EMPTY);
  }

  /**
   * A join of the pairs that meet a condition. Its equalities work as keys, and its comparisons of
   * event times bound the state.
   */
  public final Dataset<Row> join(Dataset<?> other, Column condition, String how) {
    return join(other, List.of(), condition, how);
  }

  /** A join on columns that both sides have, of the pairs that also meet a condition. */
  public final Dataset<Row> join(
      Dataset<?> other, List<String> keys, Column condition, String how) {
    return joining(
        other, keys, how, PropertyTrees.entry("condition", PropertyTrees.expression(condition)));
  }

  /**
   * A join with a table that is read again after a while, such as {@code 1 hour}. Either text may
   * be a reference, {@code $name}.
   */
  public final Dataset<Row> join(
      Dataset<?> table, List<String> keys, String how, String refreshEvery) {
    return joining(
        table, keys, how, PropertyTrees.entry("refreshEvery", PropertyTrees.option(refreshEvery)));
  }

  private Dataset<Row> joining(Dataset<?> other, List<String> keys, String how, Node.Entries more) {
    String kind =
        switch (how.toLowerCase(Locale.ROOT).replace("_", "")) {
          case "inner", "cross" -> "inner";
          case "leftouter" -> "left";
          case "right", "rightouter" -> "right";
          case "outer", "fullouter" -> "full";
          case "leftsemi" -> "semi";
          case "leftanti" -> "anti";
          default -> how;
        };
    Dataset<Row> rows = toDF();
    if (!rows.isTable() || other.isTable()) {
      return then("join", properties(other, keys, kind, more));
    } else if (!kind.equals("inner") && !kind.equals("right")) {
      throw new AnalysisException(
          "join: with a static table on the left, a `"
              + how
              + "` join would have to wait for the stream's end. Put the stream on the left, or use an `inner` or `right` join.");
    }
    return other.then(
        "join",
        properties(rows, keys, kind.equals("right") ? "left" : kind, more)
            .with("tableFirst", Node.scalar(true)));
  }

  private static Node.Entries properties(
      Dataset<?> other, List<String> keys, String how, Node.Entries more) {
    Node.Entries properties =
        PropertyTrees.entry(OtherInput.KEY, other.asOtherInput())
            .with("keys", PropertyTrees.texts(keys))
            .with("how", PropertyTrees.option(how));
    for (Map.Entry<String, Node> entry : more.entries().entrySet()) {
      properties = properties.with(entry.getKey(), entry.getValue());
    }
    return properties;
  }

  /**
   * Gives each row the other stream's latest row with its key, at or before its own event time. A
   * row with none is dropped.
   */
  public final Dataset<Row> asOfJoin(Dataset<?> versions, String key) {
    return asOfJoin(versions, key, "inner");
  }

  /** An {@code inner} or {@code left} {@link #asOfJoin(Dataset, String)}. */
  public final Dataset<Row> asOfJoin(Dataset<?> versions, String key, String how) {
    return asOfJoin(versions, List.of(key), how);
  }

  /** An {@code inner} or {@code left} {@link #asOfJoin(Dataset, String)}. */
  public final Dataset<Row> asOfJoin(Dataset<?> versions, List<String> keys, String how) {
    return toDF().step("asOfJoin", versions, Map.of("keys", keys, "how", how));
  }
}
