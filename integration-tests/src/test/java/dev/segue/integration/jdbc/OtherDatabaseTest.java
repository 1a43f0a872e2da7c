package dev.segue.integration.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.connectors.jdbc.client.ConnectionOptions;
import dev.segue.connectors.jdbc.source.JdbcOptions;
import dev.segue.connectors.jdbc.source.JdbcSourceDefinition;
import dev.segue.spi.connector.Resources;
import dev.segue.spi.connector.Worker;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.source.Split;
import dev.segue.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The statements that every database gets, against H2. */
class OtherDatabaseTest extends DatabaseTestBase {
  private final String url = "jdbc:h2:mem:" + db.name() + ";db_close_delay=-1";
  private final TestDatabase h2 = new TestDatabase("h2", url, "sa");

  @Test
  void aTableIsReadInRangesAndWrittenAgain() throws Exception {
    h2.execute(
        """
        CREATE TABLE t (id bigint PRIMARY KEY, b boolean, s smallint, f real, d double precision, n decimal(10,2), w decimal(30,4),
          "it's ""x"";" varchar(20), y varbinary(4), born date, seen timestamp, paid timestamp with time zone);
        INSERT INTO t (id) SELECT x FROM system_range(1, 9);
        INSERT INTO t VALUES (10, true, -1, 1.5, 0.1, 12.34, 1e20, '日本''; --', X'00ff', '1999-12-31', '2024-01-31 10:00:00.123456', '2024-01-31 10:00:00+00')""");
    String job =
        "from: {jdbc: {%1$s, table: t, maxRowsPerTrigger: 4}}\nto: {jdbc: {%1$s, table: copy}}"
            .formatted(h2.login());
    run(job, 1);
    assertThat(h2.count("\"copy\"")).isEqualTo(4);
    run(job);
    assertThat(h2.rows("SELECT * FROM \"copy\""))
        .containsExactlyElementsOf(h2.rows("SELECT * FROM t"));
  }

  @Test
  void changesAreUpsertedAndDeleted() throws Exception {
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')");
    h2.execute("CREATE TABLE mirror (id int PRIMARY KEY, v varchar(9))");
    String job =
        "from: {postgres: {DB, table: t}}\nto: {jdbc: {" + h2.login() + ", table: mirror}}";
    run(job);
    db.execute(
        "UPDATE t SET v = NULL WHERE id = 1; UPDATE t SET id = 4 WHERE id = 2; DELETE FROM t WHERE id = 3");
    run(job);
    assertThat(h2.rows("SELECT * FROM mirror")).containsExactly("1|null", "4|b");
  }

  @Test
  void wideRowsComeInBatchesOfAFewMegabytes() throws Exception {
    h2.execute("CREATE TABLE t AS SELECT repeat('x', 1000000) AS body FROM system_range(1, 20)");
    JdbcOptions options =
        new JdbcOptions(new ConnectionOptions(url, "sa", null), "t", null, null, List.of(), null);
    JdbcSourceDefinition source = new JdbcSourceDefinition();
    List<Integer> sizes = new ArrayList<>();
    try (Resources resources = new Resources()) {
      Split split =
          source.snapshot(options, source.columns(options, null), null).orElseThrow().get(0);
      split.read(
          new PoolOnly(null, resources), ReadProblems.REFUSED, rows -> sizes.add(rows.size()));
    }

    assertThat(sizes).containsExactly(5, 5, 5, 5);
  }

  private record PoolOnly(Storage storage, Resources resources) implements Worker {}
}
