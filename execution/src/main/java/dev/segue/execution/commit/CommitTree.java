package dev.segue.execution.commit;

import static java.util.Objects.requireNonNull;

import dev.segue.checkpoint.record.CommitRecord;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeWriter;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A commit record with its tree. A batch that a transaction decides stands in several log entries,
 * and they share one tree.
 */
record CommitTree(CommitRecord record, Node.Entries tree) {
  /** A {@link CommitRecord.Prepared} whose commit is a tree already. */
  private record PreparedTree(String output, Instant time, @Nullable Node note, Node commit) {}

  static CommitTree of(CommitRecord record) {
    return new CommitTree(record, (Node.Entries) NodeWriter.write(record));
  }

  /** This record with the next one as prepared, for an output's transaction to decide. */
  CommitTree preparing(
      CommitTree next, String output, @Nullable Node note, List<CommitRecord.Pending> pending) {
    Instant time = requireNonNull(next.record.committedAt());
    return new CommitTree(
        record.withOutput(pending, new CommitRecord.Prepared(output, time, note, next.record)),
        tree.with("pending", NodeWriter.write(pending))
            .with("prepared", NodeWriter.write(new PreparedTree(output, time, note, next.tree))));
  }
}
