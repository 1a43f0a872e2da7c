package dev.segue.integration.api;

import static dev.segue.api.Functions.expr;
import static dev.segue.testkit.Harness.harness;
import static dev.segue.testkit.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.AnalysisException;
import dev.segue.api.Dataset;
import dev.segue.api.Latest;
import dev.segue.api.Row;
import dev.segue.api.Trigger;
import dev.segue.testkit.MemoryStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class ChangesTest extends SessionTestBase {
  private static final Latest BY_ID = Latest.by("id").deleteWhen("v is null");

  @Test
  void aBatchGivesEachKeysLastChangeAndAnOlderRowChangesNothing() {
    MemoryStream rows = stream("id int, version int, v int");
    harness(rows.latest(BY_ID.orderBy("version")))
        .add(rows, row(1, 1, 10), row(1, 3, 30), row(1, 2, 20), row(2, 1, 5), row(2, 1, 6))
        .runBatch()
        .expect(row(1, 3, 30), row(2, 1, 6))
        .add(rows, row(1, 5, null))
        .runBatch()
        .expect(row(1, null, null).asDelete())
        .restart()
        .add(rows, row(1, 4, 40), row(2, null, 7))
        .runBatch()
        .expect();
  }

  @Test
  void sumsAreExactAfterValuesAreTakenBack() {
    MemoryStream rows = stream("id int, v double, n bigint, d decimal(30, 2)");
    harness(rows.latest(BY_ID).agg(expr("sum(v)"), expr("avg(v)"), expr("sum(n)"), expr("sum(d)")))
        .add(
            rows,
            row(1, 0.1, 1, 1),
            row(2, 1e30, Long.MIN_VALUE, 2),
            row(3, Double.NaN, 0, 3),
            row(4, 1.5e308, 0, 4),
            row(5, 1.5e308, 0, 5))
        .runBatch()
        .expect(row(Double.NaN, Double.NaN, Long.MIN_VALUE + 1, 15))
        .restart()
        .add(rows, row(2, null, 0, 0), row(3, 0.2, 2, 30), row(4, null, 0, 0), row(5, null, 0, 0))
        .runBatch()
        .expect(row(0.1 + 0.2, (0.1 + 0.2) / 2, 3, 31))
        .add(rows, row(1, null, 0, 0), row(3, null, 0, 0))
        .runBatch()
        .expect(row(null, null, null, null));
  }

  @Test
  void anAggregateWithNoKeysHasItsRowOverNoRows() {
    MemoryStream rows = stream("id int, v int");
    harness(rows.latest(BY_ID).filter("v > 100").agg(expr("count(*)")))
        .add(rows, row(1, 1))
        .runBatch()
        .expect(row(0))
        .add(rows, row(2, 1))
        .runBatch()
        .expect();
  }

  @Test
  void aRowMovesBetweenWindowsWhateverTheWatermark() {
    MemoryStream rows = stream("id int, v timestamp");
    harness(
            rows.withWatermark("v", "1 minute")
                .latest(BY_ID)
                .groupBy(expr("window(v, '20 minutes', '10 minutes')"))
                .count()
                .changelog("op")
                .selectExpr("window.start", "count", "op"))
        .add(rows, row(1, at(55)))
        .runAll()
        .expect(row(at(40), 1, "put"), row(at(50), 1, "put"))
        .add(rows, row(1, at(45)))
        .runAll()
        .expect(row(at(30), 1, "put"), row(at(50), null, "delete"));
  }

  @Test
  void aFunctionSeesOnlyPutsAndMustKeepTheKey() {
    MemoryStream rows = stream("id int, v int");
    harness(
            rows.latest(BY_ID)
                .map(
                    row -> Row.of(row.getInt("v") * 2, row.getInt("v") == 9 ? 0 : row.getInt("id")),
                    "twice int, id int"))
        .add(rows, row(1, 4), row(2, null), row(3, 5))
        .runBatch()
        .expect(row(8, 1), row(null, 2).asDelete(), row(10, 3))
        .add(rows, row(1, 9))
        .expectFailure("map", "changes the key [1]", "changelog");
  }

  @Test
  void aPutThatIsSetAsideDeletesItsKey() {
    MemoryStream rows = stream("id int, v int");
    harness(rows.latest(BY_ID).selectExpr("id", "6 div v as share"))
        .option("rejects", path("rejects"))
        .add(rows, row(1, 2), row(2, 0), row(3, 3))
        .runBatch()
        .expect(row(1, 3), row(2, null).asDelete(), row(3, 2));
  }

  @Test
  void aJoinWithTwoMatchesForAKeyStopsTheQuery() {
    MemoryStream rows = stream("id int, v int");
    Dataset<Row> table =
        segue.read().json(write("table/a.json", "{\"v\": 1, \"x\": 1}", "{\"v\": 1, \"x\": 2}"));
    harness(rows.latest(BY_ID).join(table, "v"))
        .add(rows, row(7, 1))
        .expectFailure("join", "several rows for the key [7]", "changelog");
  }

  @Test
  void bothBranchesOfAnIfKeepChanges() {
    MemoryStream rows = stream("id int, v int");
    harness(rows.latest(BY_ID).ifThen(expr("$batchId > 0"), changes -> changes.filter("v > 5")))
        .add(rows, row(1, 1))
        .runBatch()
        .expect(row(1, 1))
        .add(rows, row(1, 2))
        .runBatch()
        .expect(row(1, null).asDelete());
  }

  @Test
  void aMemoryTableGivesEachRowsKind() {
    MemoryStream rows = stream("id int, v int").addData(row(1, 1), row(2, null));
    rows.latest(BY_ID)
        .writeStream()
        .format("memory")
        .queryName("changes")
        .trigger(Trigger.availableNow())
        .start()
        .awaitTermination();

    assertThat(segue.table("changes").puts().collectAsList()).containsExactly(row(1, 1));
    assertThat(segue.table("changes").deletes().collectAsList())
        .containsExactly(row(2, null).asDelete());
  }

  @Test
  void whatCannotTakeChangesNamesTheWayOut() {
    Dataset<Row> changes = stream("id int, v int, ts timestamp").latest(BY_ID);
    Dataset<Row> plain = stream("id int, v int, ts timestamp");

    for (Dataset<Row> refused :
        List.of(
            changes.dropDuplicates("id"),
            changes.top(1, "v"),
            changes.latest(BY_ID),
            changes.union(plain),
            changes.drop("id"),
            changes.withColumn("id", expr("id + 1")),
            changes.selectExpr("id", "explode(array(v, v)) as v"),
            changes.agg(expr("first(v)")),
            changes.groupBy(expr("id"), expr("session_window(ts, '1 minute')")).count(),
            changes.followedBy(plain))) {
      assertThatThrownBy(refused::schema)
          .isInstanceOf(AnalysisException.class)
          .hasMessageContaining("changelog");
    }
    assertThatThrownBy(changes.agg(expr("sum(v * $batchId)"))::schema)
        .hasMessageContaining("could not be taken back");
    assertThatThrownBy(plain.changelog("op")::schema).hasMessageContaining("plain rows");
  }
}
