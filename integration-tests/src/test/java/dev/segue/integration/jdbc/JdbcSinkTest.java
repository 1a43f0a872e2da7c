package dev.segue.integration.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.connectors.jdbc.sink.JdbcSinkDefinition;
import dev.segue.job.run.RunningQuery;
import dev.segue.testkit.SinkContract;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcSinkTest extends DatabaseTestBase {
  private static final String FROM =
      "from: {json: {path: in, schema: 'id int, v string', maxFilesPerTrigger: 1}}\n";
  private static final String APPEND = FROM + "to: {jdbc: {DB, table: t}}";
  private static final String UPSERT = FROM + "to: {jdbc: {DB, table: t, keys: [id]}}";

  @Test
  void keepsTheContractOfSinks() {
    SinkContract.of(
            new JdbcSinkDefinition(), Map.of("url", db.url(), "user", db.user(), "table", "t"))
        .verify(
            () ->
                db.count("pg_tables WHERE tablename = 't'") == 0
                    ? List.<Long>of()
                    : db.rows("SELECT id FROM t").stream().map(Long::valueOf).toList());
  }

  @Test
  void theLastRowOfAKeyCountsWithinABatchAndAcrossThem() throws Exception {
    file("in/1.json", "{'id': 1, 'v': 'a'}", "{'id': 2, 'v': 'b'}", "{'id': 1, 'v': 'c'}");
    file("in/2.json", "{'id': 2, 'v': 'd'}", "{'id': 3}");
    run(UPSERT);
    assertThat(db.rows("TABLE t ORDER BY id")).containsExactly("1|c", "2|d", "3|null");
  }

  @ParameterizedTest
  @ValueSource(strings = {"update", "complete"})
  void anAggregateHasOneRowForEachGroupEvenANullOne(String mode) throws Exception {
    file("in/1.json", "{'id': 1, 'v': 'a'}", "{'id': 2}");
    file("in/2.json", "{'id': 3, 'v': 'a'}", "{'id': 4}");
    run(
        APPEND
            + "\nsteps: [{aggregate: {groupBy: [v], compute: {total: sum(id)}}}]\noutputMode: "
            + mode);
    assertThat(db.rows("TABLE t")).containsExactlyInAnyOrder("a|4", "null|6");
  }

  @Test
  void convertsToTheTablesTypesAndLeavesItsOtherColumns() throws Exception {
    db.execute(
        "CREATE TABLE t (id numeric PRIMARY KEY, v inet, note text DEFAULT 'new'); INSERT INTO t VALUES (1, NULL, 'old')");
    file("in/1.json", "{'id': 1, 'v': '10.0.0.1'}", "{'id': 2, 'v': '::1'}");
    run(UPSERT);
    assertThat(db.rows("TABLE t ORDER BY id")).containsExactly("1|10.0.0.1|old", "2|::1|new");
  }

  @Test
  void aValueThatIsTooLongFailsItsWholeBatch() throws Exception {
    db.execute("CREATE TABLE t (id bigint, v varchar(2))");
    file("in/1.json", "{'id': 1, 'v': 'a'}", "{'id': 2, 'v': 'abc'}");
    assertThatThrownBy(() -> run(APPEND)).hasMessageContaining("too long");
    assertThat(db.count("t")).isZero();
    db.execute("ALTER TABLE t ALTER v TYPE text");
    run(APPEND);
    assertThat(db.rows("TABLE t")).containsExactly("1|a", "2|abc");
  }

  @Test
  void storesNestedValuesAsJsonAndIntervalsAsIntervals() throws Exception {
    file("in/1.json", "{'id': 1, 'v': 'a'}");
    run(
        APPEND
            + "\nsteps: [{select: [\"named_struct('v', v) as s\", \"map(v, id) as m\", 'array(array(id)) as a', 'interval 90 minutes as i', 'cast(id as tinyint) as b']}]");
    assertThat(db.rows("TABLE t")).containsExactly("{\"v\": \"a\"}|{\"a\": 1}|[[1]]|01:30:00|1");
  }

  @Test
  void anOldCopyOfTheCheckpointIsRefused() throws Exception {
    file("in/1.json", "{'id': 1}");
    run(APPEND);
    copyFolder("checkpoint", "backup");
    file("in/2.json", "{'id': 2}");
    run(APPEND);
    assertThatThrownBy(() -> run(APPEND + "\ncheckpoint: backup"))
        .hasMessageContaining("has this query's batch 1, but the checkpoint ends at batch 0");
    assertThat(db.count("t")).isEqualTo(2);
  }

  @Test
  void aStaleRunIsFenced() throws Exception {
    file("in/1.json", "{'id': 1}");
    RunningQuery stale = start(APPEND);
    stale.awaitCaughtUp();
    copyFolder("checkpoint", "copy");
    run(APPEND + "\ncheckpoint: copy");
    file("in/2.json", "{'id': 2}");
    assertThatThrownBy(() -> awaitEnd(stale)).hasMessageContaining("has taken over t");
    assertThat(db.count("t")).isEqualTo(1);
  }

  @Test
  void refusesATableThatDoesNotFitWithTheStatementThatFixesIt() throws Exception {
    db.execute("CREATE TABLE t (id int)");
    file("in/1.json", "{'id': 1, 'v': 'a'}");
    for (String fix :
        List.of(
            "ALTER TABLE \"public\".\"t\" ADD \"v\" text;",
            "ALTER TABLE \"public\".\"t\" ADD PRIMARY KEY (\"id\");")) {
      assertThatThrownBy(() -> run(UPSERT)).hasMessageEndingWith(fix);
      db.execute(fix);
    }
    run(UPSERT);
    assertThat(db.rows("TABLE t")).containsExactly("1|a");
  }
}
