package dev.segue.integration.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.segue.integration.kafka.JavaProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Mirrors and sums a table whose writer never pauses, across SIGKILLs and a restart of the server.
 * {@code -Dsegue.mirror.full=true} takes two million rows and 50 kills, and {@code -Dsegue.seed=N}
 * sets the moments.
 */
@Timeout(value = 2, unit = TimeUnit.HOURS)
class MirrorKillTest extends DatabaseTestBase {
  private static final boolean FULL = Boolean.getBoolean("segue.mirror.full");
  private static final int ROWS = FULL ? 2_000_000 : 6_000;
  private static final int KILLS = FULL ? 50 : 4;
  private static final long SEED = Long.getLong("segue.seed", 1);

  /** One row in twenty has a value that is stored apart, and that the log leaves out of updates. */
  private static final String BODY =
      "repeat(md5(random()::text), CASE WHEN i % 20 = 0 THEN 100 ELSE 1 END)";

  private static final List<String> WRITES =
      Stream.of(
              "UPDATE t SET amount = amount + 1.25, kind = nullif((kind + 1) % 9, 0) WHERE id BETWEEN $1 AND $1 + 20",
              "UPDATE t SET body = (SELECT "
                  + BODY
                  + " FROM (SELECT id AS i) s) WHERE id BETWEEN $1 AND $1 + 20",
              "DELETE FROM t WHERE id BETWEEN $1 AND $1 + 10",
              "INSERT INTO t SELECT i, 1, 1, "
                  + BODY
                  + " FROM generate_series($1, $1 + 10) i ON CONFLICT DO NOTHING",
              "UPDATE t SET id = id - $1 + $2 WHERE id BETWEEN $1 AND $1 + 20 AND id - $1 + $2 NOT IN (SELECT id FROM t WHERE id BETWEEN $2 AND $2 + 20)")
          .toList();

  private final Random random = new Random(SEED);
  private final AtomicLong commits = new AtomicLong();
  private volatile boolean isWriting = true;

  @Test
  void theMirrorAndTheTotalsEndEqualToTheSource() throws Exception {
    db.execute(
        "CREATE TABLE t (id bigint PRIMARY KEY, kind int, amount numeric(12,2), body text); ALTER TABLE t ALTER body SET STORAGE EXTERNAL");
    // A fifth of the keys stay free, for rows to move to.
    db.execute(
        "INSERT INTO t SELECT i, i % 7, i % 1000 / 4.0, "
            + BODY
            + " FROM generate_series(1, "
            + ROWS / 4 * 5
            + ") i WHERE i % 5 <> 1");
    writeJob(
        """
        streams:
          rows: {postgres: {DB, table: t, maxRowsPerTrigger: %d}}
        outputs:
          mirror: {from: {stream: rows}, to: {jdbc: {DB, table: mirror}}}
          totals:
            from: {stream: rows}
            steps:
              - aggregate: {groupBy: [kind], compute: {n: count(*), total: sum(amount)}}
            to: {jdbc: {DB, table: totals}}
        """
            .formatted(ROWS / (FULL ? 40 : 6)));
    CompletableFuture<Void> writers = CompletableFuture.allOf(startWriter(1), startWriter(2));
    int killsInSnapshot = 0;
    try {
      for (int kill = 0; kill < KILLS; kill++) {
        runAndKill(kill);
        killsInSnapshot += status().seams().isEmpty() ? 1 : 0;
      }
    } finally {
      isWriting = false;
    }
    writers.join();
    try (JavaProcess run =
        JavaProcess.segue(folder, "run", "job.yaml", "--trigger", "availableNow")) {
      run.expect(0);
    }

    System.out.printf(
        "%d kills, %d in the snapshot; %d commits by writers; %d rows%n",
        KILLS, killsInSnapshot, commits.get(), db.count("t"));
    assertThat(killsInSnapshot).isBetween(1, KILLS - 1);
    String rows = "SELECT id, kind, amount, md5(body) FROM ";
    assertThat(db.differences(rows + "t", rows + "mirror")).as("seed %d", SEED).isEmpty();
    assertThat(
            db.differences(
                "SELECT kind, count(*), sum(amount) FROM t GROUP BY kind", "TABLE totals"))
        .as("seed %d", SEED)
        .isEmpty();
  }

  private void runAndKill(int kill) throws Exception {
    Path progress = Files.createTempFile(folder, "progress", ".jsonl");
    try (JavaProcess run =
        JavaProcess.segue(folder, "run", "job.yaml", "--progress", progress.toString())) {
      awaitProgress(run, progress, "batchId");
      if (kill == KILLS / 2) {
        awaitProgress(run, progress, "\"lsn\"");
        server.stop();
        server.start("logical");
        long before = status().batchId();
        await()
            .atMost(Duration.ofMinutes(10))
            .until(() -> status().batchId() > before + 1 || !run.isAlive());
      }
      Duration time = Duration.ofMillis(random.nextInt(FULL ? 1500 : 20 + 80 * kill));
      assertThat(run.killAfter(time))
          .as("seed %d: %s", SEED, run.output())
          .isEqualTo(JavaProcess.KILLED);
    }
  }

  private static void awaitProgress(JavaProcess run, Path progress, String text) {
    await()
        .atMost(Duration.ofMinutes(10))
        .pollInterval(Duration.ofMillis(5))
        .until(() -> Files.readString(progress).contains(text) || !run.isAlive());
  }

  private CompletableFuture<Void> startWriter(int number) {
    return CompletableFuture.runAsync(
        () -> write(new Random(SEED + number)), work -> new Thread(work).start());
  }

  /**
   * Each transaction stays open for a moment, so that snapshots are taken while some are under way.
   */
  private void write(Random choices) {
    while (isWriting) {
      try (Connection connection = db.connect();
          Statement statement = connection.createStatement()) {
        connection.setAutoCommit(false);
        while (isWriting) {
          for (int i = 0; i < 3; i++) {
            String sql = WRITES.get(choices.nextInt(WRITES.size()));
            statement.execute(
                sql.replace("$1", String.valueOf(choices.nextInt(ROWS / 4 * 5)))
                    .replace("$2", String.valueOf(choices.nextInt(ROWS / 4 * 5))));
          }
          statement.execute("SELECT pg_sleep(0.02)");
          connection.commit();
          commits.incrementAndGet();
        }
      } catch (SQLException e) {
        // The server restarts, and the writers may deadlock or want the same key.
        assertThat(e.getSQLState()).matches("08...|57P0.|40P01|23505");
      }
    }
  }
}
