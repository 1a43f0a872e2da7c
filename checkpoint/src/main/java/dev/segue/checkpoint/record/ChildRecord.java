package dev.segue.checkpoint.record;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the checkpoint keeps of one child of a sequence.
 *
 * @param started whether a batch has read from it
 * @param exports the text of its exports
 * @param partial their aggregates so far, while it is active
 * @param values their values, once it has drained
 */
public record ChildRecord(
    String name,
    List<String> sources,
    int ownSteps,
    boolean started,
    long rows,
    Map<String, String> exports,
    @Nullable Partial partial,
    Map<String, StoredValue> values) {
  /** Aggregates in Base64, and what they mean. */
  public record Partial(String layout, String bytes) {}

  /** After a batch that read from it. */
  public ChildRecord after(long moreRows, @Nullable Partial sofar) {
    return new ChildRecord(name, sources, ownSteps, true, rows + moreRows, exports, sofar, values);
  }

  public ChildRecord drained(Map<String, StoredValue> exported) {
    return new ChildRecord(name, sources, ownSteps, started, rows, exports, null, exported);
  }
}
