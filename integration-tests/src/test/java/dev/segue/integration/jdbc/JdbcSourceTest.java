package dev.segue.integration.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.RowFactory;
import dev.segue.api.Session;
import dev.segue.connectors.jdbc.source.JdbcSourceDefinition;
import dev.segue.testkit.SourceContract;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcSourceTest extends DatabaseTestBase {
  private static final String TO_COPY = "\nto: {jdbc: {DB, table: copy}}";

  @ParameterizedTest
  @ValueSource(strings = {"id", "code", "kind, id", "uid"})
  void resumesInRangesOfAnyPrimaryKey(String key) throws Exception {
    db.execute(
        """
        CREATE TABLE t (id bigint, code text COLLATE "POSIX", kind int, uid uuid, PRIMARY KEY (%s));
        INSERT INTO t SELECT 1::bigint * i * i * i, 'it''s \\;' || md5(i::text), i %% 3, md5(i::text)::uuid FROM generate_series(1, 12000) i"""
            .formatted(key));
    String job = "from: {jdbc: {DB, table: t, maxRowsPerTrigger: 5000}}" + TO_COPY;
    run(job, 1);
    assertThat(db.count("copy")).isEqualTo(5000);
    run(job);
    run(job);
    assertThat(db.differences("SELECT id, code, kind, uid::text FROM t", "TABLE copy")).isEmpty();
  }

  @Test
  void splitsAQueryByAColumnWithRepeatsAndNulls() throws Exception {
    db.execute(
        "CREATE TABLE t AS SELECT i, nullif(i % 7, 0) AS k, '{\"a\": 1}'::jsonb AS j FROM generate_series(1, 700) i");
    run(
        "from: {jdbc: {DB, query: \"select i, k from t where j ? 'a' -- all\", splitBy: k, maxRowsPerTrigger: 150}}"
            + TO_COPY);
    assertThat(batches.size()).isGreaterThan(2);
    assertThat(db.differences("SELECT i, k FROM t", "TABLE copy")).isEmpty();
  }

  @Test
  void readsAViewWhole() throws Exception {
    db.execute("CREATE VIEW v AS SELECT i FROM generate_series(1, 10) i");
    run(
        "from: {jdbc: {DB, table: V}}\nsteps: [{aggregate: {compute: {n: count(*)}}}]\noutputMode: complete"
            + TO_COPY);
    assertThat(db.rows("TABLE copy")).containsExactly("10");
  }

  @Test
  void refusesAnotherOrderHalfway() throws Exception {
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY, k int); INSERT INTO t SELECT i, -i FROM generate_series(1, 10) i");
    run("from: {jdbc: {DB, table: t, maxRowsPerTrigger: 3}}" + TO_COPY, 1);
    assertThatThrownBy(() -> run("from: {jdbc: {DB, table: t, splitBy: k}}" + TO_COPY))
        .hasMessageContainingAll("public.t by [id]", "public.t by [k]");
  }

  @Test
  void aColumnThatChangesItsTypeBetweenTwoBatchesIsNotMisread() {
    db.execute(
        """
    CREATE TABLE t (id int PRIMARY KEY, v int); INSERT INTO t VALUES (1, 1), (2, 2);
    CREATE TABLE copy (id int, v int);
    CREATE FUNCTION widen() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN ALTER TABLE t ALTER v TYPE bigint; RETURN NULL; END';
    CREATE TRIGGER widen AFTER INSERT ON copy EXECUTE FUNCTION widen()""");
    assertThatThrownBy(() -> run("from: {jdbc: {DB, table: t, maxRowsPerTrigger: 1}}" + TO_COPY))
        .hasMessageContainingAll("`v` of public.t", "changed its type");
    assertThat(db.rows("TABLE copy")).containsExactly("1|1");
  }

  @Test
  void noRowOfAHistoryIsLate() throws Exception {
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY, ts timestamptz); INSERT INTO t SELECT i, '2025-01-01Z'::timestamptz - i * interval '1 day' FROM generate_series(1, 20) i");
    run(
        "from: {jdbc: {DB, table: t, maxRowsPerTrigger: 4}}\nsteps: [{watermark: {column: ts, delay: 1 minute}}, {dropDuplicatesWithinWatermark: {keys: [id]}}]"
            + TO_COPY);
    assertThat(db.count("copy")).isEqualTo(20);
  }

  @Test
  void isAStaticTable() throws Exception {
    db.execute(
        "CREATE TABLE countries (code text, name text); INSERT INTO countries VALUES ('de', 'Germany'), ('jp', 'Japan')");
    file("in/1.json", "{'code': 'jp'}");
    run(
        "from: {json: {path: in}}\nsteps: [{join: {with: {jdbc: {DB, table: countries}}, keys: [code]}}]"
            + TO_COPY);
    assertThat(db.rows("TABLE copy")).containsExactly("jp|Japan");
  }

  @Test
  void worksFromJava() throws Exception {
    db.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1), (2), (3)");
    try (Session session = Session.builder().getOrCreate()) {
      Map<String, String> login = Map.of("url", db.url(), "user", db.user());
      session
          .readStream()
          .format("postgres")
          .options(login)
          .option("table", "t")
          .load()
          .filter("id > 1")
          .writeStream()
          .format("jdbc")
          .options(login)
          .option("table", "copy")
          .option("checkpointLocation", folder.toString())
          .option("trigger", "availableNow")
          .start()
          .awaitTermination();
    }
    assertThat(db.rows("TABLE copy")).containsExactlyInAnyOrder("2", "3");
  }

  @Test
  void keepsTheContractOfSources() {
    db.execute("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1), (2), (3)");
    SourceContract.of(
            new JdbcSourceDefinition(),
            Map.of("url", db.url(), "user", db.user(), "table", "t", "maxRowsPerTrigger", 2))
        .verify(RowFactory.create(1), RowFactory.create(2), RowFactory.create(3));
  }
}
