package dev.segue.checkpoint.record;

import java.util.List;
import java.util.stream.Stream;

/**
 * The fingerprints of what queries write to, such as folders, topics and consumer groups, and of
 * the folders that they read.
 *
 * @param own those of this query's last run
 * @param ofOriginals those of the queries that it was forked from, which it must leave alone
 */
public record Claims(List<String> own, List<String> ofOriginals) {
  public static final Claims NONE = new Claims(List.of(), List.of());

  /** Those that a fork of this query starts with. */
  public Claims ofFork() {
    return new Claims(
        List.of(), Stream.concat(ofOriginals.stream(), own.stream()).distinct().toList());
  }
}
