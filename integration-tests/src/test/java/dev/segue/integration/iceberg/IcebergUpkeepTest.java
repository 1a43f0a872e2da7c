package dev.segue.integration.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.job.run.TestHooks;
import java.io.File;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** {@code -Dcommits=2000} runs it at full size, and prints the time of a commit. */
class IcebergUpkeepTest extends IcebergTestBase {
  private static final int MANY = Integer.getInteger("commits", 140);
  private static final int FEW = Math.max(50, MANY / 10);

  /** The most over some commits, since upkeep comes in rounds. */
  private record Size(long files, long metadataBytes, long callsPerCommit, long millisPerCommit) {}

  private int commits;

  @Test
  void filesMetadataAndTheCostOfACommitStopGrowing() throws IOException {
    commit(1);
    if (FEW < 200) {
      library().updateProperties().set("history.expire.min-snapshots-to-keep", "20").commit();
    }
    commit(FEW / 2);
    Size few = commit(FEW);
    commit(MANY - FEW / 2);
    Size many = commit(MANY);
    System.out.println(
        "After " + FEW + " commits: " + few + "\nAfter " + MANY + " commits: " + many);

    assertThat(many.files()).isLessThan(few.files() * 3 / 2);
    assertThat(many.metadataBytes()).isLessThan(few.metadataBytes() * 3 / 2);
    assertThat(many.callsPerCommit()).isLessThan(few.callsPerCommit() * 3 / 2);
    assertThat(ids(snapshot())).isEqualTo(range(0, MANY));
  }

  @Test
  void aReaderPassesOverCompactionsAndAnotherEnginesTableKeepsItsSnapshots() throws IOException {
    OTHER_ENGINE.create(
        new Schema(Types.NestedField.optional(1, "id", Types.LongType.get())),
        PartitionSpec.unpartitioned(),
        Map.of("history.expire.max-snapshot-age-ms", "1"),
        table.toString());
    assertThat(follow(reader().load())).isEmpty();
    commit(6);
    commit(7);

    Table library = library();
    assertThat(filesOf(library)).hasSize(1);
    assertThat(library.snapshots()).hasSize(8);
    assertThat(ids(follow(reader().load()))).isEqualTo(range(0, 7));
  }

  /** Commits a row at a time, until there are so many. */
  private Size commit(int total) throws IOException {
    int count = total - commits;
    for (; commits < total; commits++) {
      addIds("in", commits, commits + 1);
    }
    AtomicLong calls = new AtomicLong();
    AtomicLong mostFiles = new AtomicLong();
    AtomicLong mostBytes = new AtomicLong();
    AtomicLong measuring = new AtomicLong();
    TestHooks hooks =
        intercepting(
            (method, arguments, real) -> {
              if (arguments != null && arguments[0].toString().startsWith(table.toString())) {
                calls.incrementAndGet();
                if (method.equals("overwrite")) {
                  long start = System.nanoTime();
                  long files =
                      Stream.of("data", "metadata")
                          .map(name -> table.resolve(name).toFile().list())
                          .filter(Objects::nonNull)
                          .mapToLong(names -> names.length)
                          .sum();
                  mostFiles.accumulateAndGet(files, Math::max);
                  mostBytes.accumulateAndGet(
                      Stream.of(table.resolve("metadata").toFile().listFiles())
                          .mapToLong(File::length)
                          .sum(),
                      Math::max);
                  measuring.addAndGet(System.nanoTime() - start);
                }
              }
              return real.call();
            });
    long start = System.nanoTime();
    writer(input("in", "id bigint"), "in")
        .option(TestHooks.OPTION, hooks)
        .start()
        .awaitTermination();
    return new Size(
        mostFiles.get(),
        mostBytes.get(),
        calls.get() / count,
        (System.nanoTime() - start - measuring.get()) / count / 1_000_000);
  }
}
