package dev.segue.integration.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.segue.job.run.RunningQuery;
import dev.segue.job.run.Seam;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeWriter;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresSourceTest extends DatabaseTestBase {
  private static final String TO_MIRROR = "\nto: {jdbc: {DB, table: mirror}}";
  private static final String MIRROR =
      "from: {postgres: {DB, table: t, maxRowsPerTrigger: 2}}" + TO_MIRROR;
  private static final String CHANGELOG =
      "from: {postgres: {DB, table: t, maxRowsPerTrigger: 1}}\nsteps: [{select: [id, v]}, {changelog: {column: op}}]\nto: {json: {path: out}}";

  @BeforeEach
  void createTable() {
    db.execute(
        """
        CREATE TABLE t (id int PRIMARY KEY, v int, body text);
        ALTER TABLE t ALTER body SET STORAGE EXTERNAL;
        INSERT INTO t SELECT i, 0, repeat(i::text, 3000) FROM generate_series(10, 40, 10) i""");
  }

  @Test
  void isASequenceOfTwoChildren() throws Exception {
    run(MIRROR, 1);
    assertThat(NodeJson.compact(NodeWriter.write(status().sequences())))
        .containsSubsequence("snapshot", "changes");
    assertThat(status().seams()).isEmpty();
    run(MIRROR);
    assertThat(status().seams())
        .singleElement()
        .satisfies(
            seam ->
                assertThat(List.of(seam.from(), seam.to(), seam.rows()))
                    .containsExactly("snapshot", "changes", 4L));
    assertMirrored();
  }

  @Test
  void aChangeIsDroppedOnlyIfItsKeysRangeSawIt() throws Exception {
    run(CHANGELOG, 1);
    try (Connection slow = db.connect();
        Statement statement = slow.createStatement()) {
      // This one starts first and commits last, so no place in the log parts what a range saw from
      // what it did not.
      slow.setAutoCommit(false);
      statement.execute("UPDATE t SET v = 1 WHERE id IN (20, 40)");
      db.execute("UPDATE t SET v = 2 WHERE id IN (10, 30)");
      run(CHANGELOG, 2);
      slow.commit();
    }
    run(CHANGELOG);
    assertThat(lines("out").stream().map(line -> line.replaceAll("[^0-9,]", "")))
        .containsExactly("10,0,", "20,0,", "30,2,", "40,1,", "10,2,", "20,1,");
  }

  @Test
  void theServersOrderPlacesAKeyInItsRange() throws Exception {
    db.execute(
        "DROP TABLE t; CREATE TYPE size AS ENUM ('small', 'medium', 'large'); CREATE TABLE t (id size PRIMARY KEY, v int); INSERT INTO t VALUES ('small', 0), ('medium', 0), ('large', 0)");
    run(CHANGELOG, 2);
    db.execute("UPDATE t SET v = 1 WHERE id <> 'medium'");
    run(CHANGELOG);
    assertThat(
            lines("out").stream()
                .map(line -> line.replaceAll(".*'id':'(\\w+)','v':(\\d).*", "$1 $2")))
        .containsExactly("small 0", "medium 0", "large 1", "small 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"DEFAULT", "FULL"})
  void aLargeValueSurvivesUpdatesAndKeyChanges(String identity) throws Exception {
    db.execute("ALTER TABLE t REPLICA IDENTITY " + identity);
    run(MIRROR, 1);
    // The snapshot has passed this row's new key, and will not find its old one.
    db.execute("UPDATE t SET id = 5 WHERE id = 40");
    db.execute("UPDATE t SET id = 50 WHERE id = 10");
    run(MIRROR);
    assertMirrored();
    for (String change :
        List.of(
            "v = 1",
            "id = id + 1",
            "v = 2",
            "id = id + 1",
            "body = body || 'x' WHERE id > 25",
            "v = 3")) {
      db.execute("UPDATE t SET " + change);
    }
    db.execute("DELETE FROM t WHERE id = 22");
    run(MIRROR);
    assertMirrored();
  }

  @Test
  void aPutIsNeverAMixOfTwoVersions() throws Exception {
    String job = CHANGELOG.replace("[id, v]", "[id, v, length(body) as size]");
    run(job);
    db.execute("UPDATE t SET v = 1 WHERE id = 10");
    db.execute("UPDATE t SET v = 2, body = 'short' WHERE id = 10");
    run(job);
    assertThat(
            lines("out").stream()
                .filter(line -> line.contains("'id':10"))
                .map(line -> line.replaceAll("[^0-9,]", "")))
        .containsExactly("10,0,6000,", "10,2,5,");
  }

  @Test
  void followsPartitionsAndGeneratedColumns() throws Exception {
    db.execute(
        """
        DROP TABLE t;
        CREATE TABLE t (id int PRIMARY KEY, v int, twice int GENERATED ALWAYS AS (2 * v) STORED) PARTITION BY RANGE (id);
        CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (10);
        CREATE TABLE high PARTITION OF t DEFAULT;
        INSERT INTO t VALUES (1, 1), (2, 2), (11, 3)""");
    run(MIRROR);
    db.execute(
        "UPDATE t SET id = 12, v = 7 WHERE id = 1; DELETE FROM t WHERE id = 11; INSERT INTO t VALUES (3, 9)");
    run(MIRROR);
    assertMirrored();
  }

  @Test
  void aHugeTransactionIsSplitAndResumed() throws Exception {
    String job =
        "from: {postgres: {DB, table: t}}\nsteps: [{select: [id]}, {changelog: {column: op}}]\nto: {jdbc: {DB, table: log}}";
    run(job);
    db.execute("INSERT INTO t SELECT i, 0, repeat('x', 1900) FROM generate_series(101, 40100) i");
    run(job, 1);
    assertThat(db.count("log")).isBetween(5L, 40_000L);
    run(job);
    assertThat(db.differences("SELECT id FROM t", "SELECT id FROM log")).isEmpty();
  }

  @Test
  void theSlotIsConfirmedOnlyAfterACommit() throws Exception {
    run(MIRROR);
    db.execute("ALTER TABLE mirror ADD CONSTRAINT small CHECK (v < 9); UPDATE t SET v = 9");
    assertThatThrownBy(() -> run(MIRROR)).hasMessageContaining("small");
    db.execute("ALTER TABLE mirror DROP CONSTRAINT small");
    run(MIRROR);
    assertMirrored();
  }

  @Test
  void anIdleQueryHoldsNoTransactionOrLockAndItsSlotMovesOn() throws Exception {
    RunningQuery query = start(MIRROR);
    query.awaitCaughtUp();
    db.execute(
        "BEGIN; LOCK TABLE t NOWAIT; CREATE TABLE other AS SELECT generate_series(1, 1000); COMMIT");
    String end = db.rows("SELECT pg_current_wal_insert_lsn()").get(0);
    await()
        .atMost(Duration.ofMinutes(1))
        .until(
            () -> db.count("pg_replication_slots WHERE confirmed_flush_lsn >= '" + end + "'") == 1);
    await().until(() -> db.count("pg_stat_activity WHERE state = 'idle in transaction'") == 0);
    stop(query);
    db.execute("UPDATE t SET v = 1");
    run(MIRROR);
    assertMirrored();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, Long.MAX_VALUE})
  void aLostSlotIsAGap(long batchesBefore) throws Exception {
    run(MIRROR, batchesBefore);
    await().until(() -> db.count("pg_replication_slots WHERE active") == 0);
    db.execute("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots");
    assertThatThrownBy(() -> run(MIRROR))
        .hasMessageContainingAll("has been dropped", "are lost", "onGap: warn");
    run(MIRROR.replace("table: t", "table: t, onGap: warn"));
    assertThat(status().gaps()).singleElement().asString().contains("has been dropped");
    db.execute("UPDATE t SET v = 1");
    run(MIRROR);
    assertMirrored();
  }

  @Test
  void anOldCopyOfTheCheckpointFindsAGap() throws Exception {
    String job =
        "from: {postgres: {DB, table: t}}\nsteps: [{changelog: {column: op}}]\nto: {json: {path: out}}";
    run(job);
    copyFolder("checkpoint", "backup");
    db.execute("UPDATE t SET v = 1");
    run(job);
    await().until(() -> db.count("pg_replication_slots WHERE active") == 0);
    assertThatThrownBy(() -> run(job.replace("path: out", "path: other") + "\ncheckpoint: backup"))
        .hasMessageContaining("a newer copy of this checkpoint");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "TRUNCATE t | public.t has been emptied by TRUNCATE",
        "ALTER TABLE t ALTER v TYPE bigint; UPDATE t SET v = 1 | the column `v` of public.t has changed its type from integer",
      })
  void whatNoChangeCanTellStopsTheQueryByName(String statement, String message) throws Exception {
    RunningQuery query = start(MIRROR);
    query.awaitCaughtUp();
    db.execute(statement);
    assertThatThrownBy(() -> awaitEnd(query)).hasMessageContaining(message);
    assertThatThrownBy(() -> run(MIRROR)).hasMessageContaining(message);
  }

  @Test
  void aNewColumnIsNamedAndPassedOver() throws Exception {
    run(MIRROR);
    db.execute("ALTER TABLE t ADD extra float8 DEFAULT random(); UPDATE t SET v = 1");
    run(MIRROR);
    assertThat(warnings).singleElement().asString().contains("new column `extra`");
    assertThat(db.differences("SELECT id, v, body FROM t", "TABLE mirror")).isEmpty();
  }

  @Test
  void aTableThatIsMadeAgainNeedsANewCheckpoint() throws Exception {
    run(MIRROR);
    db.execute("DROP TABLE t, mirror");
    createTable();
    assertThatThrownBy(() -> run(MIRROR)).hasMessageContaining("dropped and made again");
    run(MIRROR + "\ncheckpoint: another");
    db.execute("UPDATE t SET v = 1");
    run(MIRROR + "\ncheckpoint: another");
    assertMirrored();
  }

  @Test
  void twoSourcesMayFollowOneTable() throws Exception {
    String job =
        "outputs:\n  a: {from: {postgres: {DB, table: t}}, to: {jdbc: {DB, table: mirror}}}\n  b: {from: {name: second, postgres: {DB, table: t}}, to: {jdbc: {DB, table: other}}}";
    run(job);
    db.execute("DELETE FROM t WHERE id = 10");
    run(job);
    assertMirrored();
    assertThat(db.differences("TABLE t", "TABLE other")).isEmpty();
    assertThat(status().seams()).extracting(Seam::to).contains("second.changes");
  }

  @Test
  void aPreviewMakesNoSlotPublicationOrTable() throws Exception {
    assertThat(preview(MIRROR).outputs().get(0).count()).isEqualTo(4);

    assertThat(db.count("pg_replication_slots WHERE database = current_database()")).isZero();
    assertThat(db.count("pg_publication")).isZero();
    assertThat(db.count("pg_tables WHERE tablename = 'mirror'")).isZero();
  }

  @Test
  void aForkReadsACopyOfTheSlot() throws Exception {
    String green = CHANGELOG + "\ncheckpoint: green";
    run(MIRROR);
    fork("green");
    fork("late");
    db.execute("UPDATE t SET v = 1 WHERE id = 10");
    assertThatThrownBy(() -> run(MIRROR + "\ncheckpoint: green")).hasMessageContaining("is a fork");

    run(green);
    run(MIRROR);
    assertMirrored();
    assertThat(lines("out")).singleElement().asString().contains("'id':10,'v':1");
    assertThatThrownBy(
            () -> run(CHANGELOG.replace("path: out", "path: late-out") + "\ncheckpoint: late"))
        .hasMessageContaining("no longer has the changes");
    assertThat(db.count("pg_replication_slots WHERE database = current_database()")).isEqualTo(2);
  }

  private void assertMirrored() {
    assertThat(
            db.differences(
                "SELECT md5(t::text), id FROM t", "SELECT md5(mirror::text), id FROM mirror"))
        .isEmpty();
  }
}
