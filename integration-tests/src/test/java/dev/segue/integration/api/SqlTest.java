package dev.segue.integration.api;

import static dev.segue.testkit.Harness.harness;
import static dev.segue.testkit.Harness.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.segue.api.AnalysisException;
import dev.segue.api.Dataset;
import dev.segue.api.OutputMode;
import dev.segue.api.Row;
import dev.segue.testkit.Harness;
import dev.segue.testkit.MemoryStream;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlTest extends SessionTestBase {
  private static final String TIMED = "orders watermark ts delay of interval 0 seconds";

  private final MemoryStream orders =
      stream("id int, k string, v int, ts timestamp, who struct<name: string>");

  @BeforeEach
  void defineViews() {
    orders.addData(
        row(1, "a", 10, at(0), row("Ada")),
        row(2, "b", 20, at(1), row("Ben")),
        row(3, "a", 30, at(2), null),
        row(4, null, null, at(70), null));
    orders.createOrReplaceTempView("orders");
    segue
        .read()
        .csv(write("regions.csv", "k,region", "a,north", "c,south"))
        .createOrReplaceTempView("regions");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      select o.who.name from ORDERS o where id < 3;                                            | [Ada] [Ben]
      select who.* from orders followed where id = 1                                           | [Ada]
      select to_json(struct(r.*)) from orders o join regions r on o.k = r.k where id = 1       | [{"k":"a","region":"north"}]
      select * except (v, ts, who) from orders natural join regions                            | [a,1,north] [a,3,north]
      select id, region from regions right join orders using (k) where id < 3                  | [1,north] [2,null]
      select id, region from orders cross join regions where id = 1                            | [1,north] [1,south]
      select id, k in (select k from regions) from orders where id > 1                         | [2,false] [3,true] [4,null]
      select id from orders where k not in (select distinct k from regions)                    | [2]
      select id from orders where k not in (select k from regions where false) and id > 3      | [4]
      select id from orders where (k, 'north') in (select * from regions)                      | [1] [3]
      select k from orders where id < 3 union select 'a' from orders                           | [a] [b]
      select id, v from orders where id = 1 union all select v, v from orders where id = 2     | [1,10] [20,20]
      with o(n) as (select id from orders) select m from (select n + 1 from o) t(m) where m = 2 | [2]
      select id, col from orders lateral view explode(array(v, 0)) e where col > 20            | [3,30]
      select id from ((select * from orders) a join regions r on a.k = r.k) where v > 10       | [3]
      select id from orders join (select * from regions order by k limit 1) using (k)          | [1] [3]
      select id from orders where k in (select k from regions group by k having count(*) = 1)  | [1] [3]
      select id, x from orders, (select distinct explode(array(1, 1)) x from regions) where id = 1 | [1,1]
      select id, n from orders, (select count(distinct k) n from regions group by true) where id = 1 | [1,2]
      select id, region from orders, (select * from regions qualify rank() over (order by k desc) <= 1L) where id = 1 | [1,south]
      select id, x from orders, (select distinct x from regions lateral view explode(array(1, 2, 3)) e as x order by e.x limit 2) where id = 1 | [1,1] [1,2]
      select id, y from orders, (select distinct x + 1 y from regions lateral view explode(array(1, 2, 3)) e as x order by x + 1 desc limit 2) where id = 1 | [1,3] [1,4]
      select id, x from orders, (select explode(array(1, 2, 3)) x from regions limit 2) where id = 1 | [1,1] [1,2]
      select id, x from orders, (select explode(array(1, 2, 3)) x from regions order by x desc limit 2) where id = 1 | [1,3] [1,3]
      select id from orders where id in (select explode(array(1, 3)) from regions)             | [1] [3]
      select a = b from (select uuid() a, a b from orders where id = 1)                        | [true]
      select c = concat(a, b) and a != d from (select uuid() a, concat(a, uuid()) b, concat(a, b) c, uuid() d from orders where id = 1) | [true]
      select id from (select * from orders o join regions r on o.k = r.k) where v > 10         | [3]
      select id, p, x from orders, lateral posexplode(array(v)) as e(p, x) where id = 1        | [1,0,10]
      select id, n from orders, (select count(*) n from regions) where id = 1                  | [1,2]
      select id, n, m from orders, (select count(*) n, max(k) m from regions where k = 'z') where id = 1 | [1,0,null]
      select id from orders where v > (select count(*) * 10 from regions)                      | [3]
      select id, (select region from regions r where r.k = o.k) from orders o where id < 3     | [1,north] [2,null]
      select id, (select count(*) + id from regions r where o.k = r.k) from orders o where id < 3 | [1,2] [2,2]
      select id, (select count(*) from values ('1'), ('01') t(n) where n = id) from orders where id = 1 | [1,2]
      select id, (select distinct length(region) from regions) from orders where id = 1        | [1,5]
      select id from orders where k in (select min(k) from regions)                            | [1] [3]
      select id from orders o where exists (select 1 from regions a, regions b where a.k < b.k and a.k = o.k limit 1) | [1] [3]
      select id, w from orders join (values ('a', 1), ('b', 2.5)) t(k, w) using (k) where id < 3 | [1,1.0] [2,2.5]
      with least as (select 20 as n) select id from orders, least where v >= n                 | [2] [3]
      select id from orders where k in (select k from regions union select 'b')                | [1] [2] [3]
      select k from orders except select k from regions                                        | [b] [null]
      select k from orders where id = 2 union all select k from orders intersect select k from regions | [a] [b]
      select x, region from orders, (select x, region from regions full join values ('a'), ('z') t(x) on k = x) where id = 1 | [a,north] [null,south] [z,null]
      select x, region from orders, (select x, region from regions right join values ('a'), ('z') t(x) on k = x) where id = 1 | [a,north] [z,null]
      select ts from orders where id = 1 union all select date '2025-02-01' from orders where id = 1 | [2025-01-01T12:00:00Z] [2025-02-01T00:00:00Z]
      select s.v from (select struct(id, v) s from orders where id = 1 union all select struct(v, id) from orders where id = 2) | [10] [2]
      select id /* a /* nested */ comment */ from (select *, window(ts, '2 minutes', '1 minute') from orders) where id = 1 | [1] [1]
      """)
  void gives(String query, String expected) {
    assertThat(
            collect(segue.sql(query)).stream()
                .map(SqlTest::spell)
                .sorted()
                .collect(Collectors.joining(" ")))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      select id, vv from orders                                        | vv     | Did you mean `v`
      select id from ordres                                            | ordres | Did you mean `orders`
      select o.kk from orders o                                        | o.kk   | Did you mean `k`
      select id, 1 + uper(k) from orders                               | uper   | upper
      select k from orders o join regions r on o.k = r.k               | k from | `o.k` or `r.k`
      select k, v, count(*) from orders group by k                     | v,     | neither a key
      select k from orders group by 2                                  | 2      | no column 2
      select k from orders where sum(v) > 1                            | sum    | `having`
      select sum(v) over w from orders                                 | w from | no window `w`
      select rank() over (order by v) from orders                      | rank   | qualify
      select id from orders order by id desc                           | id des | has no end
      select id from orders limit 3                                    | 3      | has no end
      select (select max(v) from orders) from orders                   | (sel   | keep changing
      select (select k, region from regions) from orders               | (sel   | one column
      select (select max(k) from regions r where r.k < o.k) from orders o | r.k < | only by `=`
      select (select count(*) from regions r where r.k = o.k group by r.k) from orders o | o.k | with `group by` or `having` cannot name the outer
      select id from orders where exists (select k from regions group by k having count(*) > v) | v) | move it to `from`
      select (select region from regions r where r.k = o.k limit 1) from orders o | o.k | with `order by` or `limit` cannot name the outer
      select k from (select * from orders o, regions r)                | k from | several columns
      select id from orders, values (1, 2), (3)                        | (3)    | the first has 2
      select * from table(tumble(table orders, descriptor(ts), interval '1' hour)) | table( | group by window(
      select count(*) from orders group by tumble(ts, interval '1' hour) | tumble | group by window(
      select id from orders unpivot (n for name in (id, v))            | unpivot | stack(
      select id from shop.orders                                       | shop   | name alone
      select id from orders except select id from orders               | except | `anti` join
      select 1 from orders group by rollup(window(ts, '1 day'))        | window | in every grouping set
      select grouping(v) from orders group by cube(k)                  | grouping | one key
      select 1 from orders group by k, rollup(k)                       | k, rol | the same keys
      select * from regions                                            | select | static tables
      select window(ts, '1 day'), window(ts, '1 hour') from orders     | window(ts, '1 h | only one
      select sum(v) over a from orders window a as b                   | b      | no window `b`
      select * from regions left join orders using (k)                 | left   | stream on the left
      select id from orders a asof join orders b on a.ts > b.ts        | a.ts   | a.ts >= b.ts
      select id from orders, (select distinct k from regions order by region) | region) | only what is in the select list
      select id from orders asof right join regions using (k)          | asof   | inner or left
      select s.*, id from (select struct(k, v) as s, id from orders) group by 2 | 2 | Name the column
      select id from orders lateral view explode((select array(1))) t  | (sel   | only in `from`
      select id, from orders                                           | from   | expected a column
      select id from orders o watermark ts delay of interval 1 day     | water  | before the alias
      """)
  void refusesAndMarksThePlace(String query, String marked, String advice) {
    List<String> lines =
        catchThrowableOfType(
                AnalysisException.class, segue.sql(query).writeStream().format("console")::start)
            .getMessage()
            .lines()
            .toList();
    int caret =
        IntStream.range(0, lines.size())
            .filter(line -> lines.get(line).strip().equals("^"))
            .findFirst()
            .orElseThrow();
    assertThat(String.join("\n", lines)).contains(advice);
    assertThat(lines.get(caret - 1).substring(lines.get(caret).indexOf('^'))).startsWith(marked);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      select k, grouping(k), count(*), count(k) from orders group by rollup(k)                 | [a,0,2,2] [b,0,1,1] [null,0,1,0] [null,1,4,3]
      select k, id, grouping_id() from orders where id = 1 group by k, id with cube            | [a,1,0] [a,null,1] [null,1,2] [null,null,3]
      select k, sum(v) from orders where id < 4 group by grouping sets ((k, id), ()) having sum(v) > 20 | [a,30] [null,60]
      select distinct count(*) from orders group by k                                          | [1] [2]
      select k from orders group by k having count(*) >= (select count(*) from regions)        | [a]
      select k, (select region from regions r where r.k = o.k), sum(v * (select 2)) from orders o where id < 4 group by k | [a,north,80] [b,null,40]
      """)
  void givesInCompleteMode(String query, String expected) {
    try (Harness harness = harness(segue.sql(query)).outputMode(OutputMode.COMPLETE)) {
      assertThat(
              harness.runBatch().output().stream()
                  .map(SqlTest::spell)
                  .sorted()
                  .collect(Collectors.joining(" ")))
          .isEqualTo(expected);
    }
  }

  @Test
  void aSubqueryThatGivesTwoValuesStopsTheQuery() {
    try (Harness harness = harness(segue.sql("select (select k from regions) from orders"))) {
      harness.expectFailure("more than one row");
    }
  }

  @Test
  void aRankByAWindowLeavesWhenThatCloses() {
    assertThat(
            collect(
                segue.sql(
                    "select id from "
                        + TIMED
                        + " window w as (partition by window(ts, '1 hour') order by v desc), same as w qualify row_number() over (same) = 1")))
        .containsExactly(row(3));
  }

  @Test
  void viewsFollowEachOtherAndStateCrossesTheSeam() {
    MemoryStream live = stream("k string").addData(row("a"), row("c"));
    orders.select("k").createOrReplaceTempView("history");
    live.createOrReplaceTempView("live");
    try (Harness harness =
        harness(segue.sql("select distinct k from history followed by live where k is not null"))) {
      harness.runBatch().expect(row("a"), row("b")).restart().runBatch().expect(row("c"));
    }
  }

  @Test
  void aViewThatTheRestOfTheProgramUsesTooIsReadOnce() {
    Dataset<Row> named =
        segue.readStream().schema("id int").json(write("in/a.json", "{\"id\": 1}")).name("ids");
    named.createOrReplaceTempView("ids");
    assertThat(collect(segue.sql("select id + 1 as id from ids").union(named)))
        .containsExactlyInAnyOrder(row(1), row(2));
  }

  @Test
  void aCompleteAggregateCanBeSortedAndLimited() {
    try (Harness harness =
        harness(
                segue.sql(
                    "select k from orders group by k order by sum(v) desc nulls last limit 2"))
            .outputMode(OutputMode.Complete())) {
      harness.runBatch().expectInOrder(row("a"), row("b"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select id from orders join offers using (k) where ends > current_timestamp",
        "select id from orders join offers on orders.k = offers.k and ends > now()",
        "select id from orders where k in (select k from offers where ends > now())"
      })
  void aConditionOnAStaticTableSeesEachBatchsClock(String query) {
    segue
        .read()
        .schema("k string, ends timestamp")
        .csv(write("offers.csv", "k,ends", "b," + at(10)))
        .createOrReplaceTempView("offers");
    try (Harness harness = harness(segue.sql(query))) {
      harness.setClock(at(5)).runBatch().expect(row(2));
      harness.setClock(at(15)).add(orders, row(5, "b", 1, at(71), null)).runBatch().expect();
    }
  }

  @Test
  void aLimitOnARankDoesNotChooseTheVersionsOfAnAsOfJoin() {
    String numbered =
        "(select k, ts, row_number() over (partition by k order by ts) as n from " + TIMED + ")";
    assertThat(
            collect(
                segue.sql(
                    "select o.id from "
                        + TIMED
                        + " o asof join "
                        + numbered
                        + " r on o.k = r.k and o.ts >= r.ts where n = 1 and id < 4")))
        .containsExactlyInAnyOrder(row(1), row(2));
  }

  @Test
  void aLimitInWhereIsNotOnTheRightSideOfASemiJoin() {
    String query =
        "select id from (select id, k, 1 as n from orders) o semi join (select k, rank() over (order by k desc) as n from regions qualify n <= 2) r on o.k = r.k where n <= 1";
    assertThat(collect(segue.sql(query))).containsExactlyInAnyOrder(row(1), row(3));
  }

  @Test
  void aRandomConditionIsDrawnForEachPairOfAJoin() {
    String thousand = "(select explode(sequence(1, 500)) as n from regions)";
    assertThat(
            collect(
                segue.sql(
                    "select n from orders, " + thousand + " where id = 1 and rand(7) * id < 0.5")))
        .hasSizeBetween(400, 600);
  }

  @Test
  void aRandomItemIsTheSameInHaving() {
    segue
        .sql("select explode(sequence(1, 100)) as n from orders")
        .createOrReplaceTempView("numbers");
    try (Harness harness =
        harness(
                segue.sql(
                    "select n, rand() as r from numbers group by n having r < 0.5 order by r"))
            .outputMode(OutputMode.Complete())) {
      assertThat(harness.runBatch().output().stream().map(row -> row.getDouble("r")).toList())
          .isNotEmpty()
          .isSorted()
          .allMatch(r -> r < 0.5);
    }
  }

  @Test
  void aWindowsEndIsAnEventTime() {
    String hourly =
        "select window.end as ends, sum(v) as total from "
            + TIMED
            + " group by window(ts, '1 minute')";
    assertThat(
            collect(
                segue.sql(
                    "select max(total) from (" + hourly + ") group by window(ends, '1 hour')")))
        .containsExactly(row(30L));
  }

  @Test
  void aWindowsStartKeepsTheKeyOfItsChanges() {
    Dataset<Row> counts =
        segue.sql(
            "select window.start as since, count(*) as n from "
                + "orders watermark ts delay of interval 1 day"
                + " where id < 4 group by window(ts, '1 hour') having n < 4");
    try (Harness harness =
        harness(counts.changelog("op").select("since", "op")).outputMode(OutputMode.Update())) {
      harness.runAll().expect(row(NOON, "put"));
      harness.add(orders, row(0, "a", 1, at(3), null)).runAll().expect(row(NOON, "delete"));
    }
  }

  @Test
  void inputPastALimitIsRefused() {
    String doubling =
        IntStream.range(0, 60)
            .mapToObj(n -> ", c" + n + " + c" + n + " as c" + (n + 1))
            .collect(Collectors.joining());
    Map.of(
            "select " + "1 + ".repeat(1 << 18) + "1 from orders",
            "1048576 characters",
            "select * from " + "(".repeat(5000) + "orders" + ")".repeat(5000),
            "200 levels",
            "select * from " + "(select * from ".repeat(5000) + "orders" + ")".repeat(5000),
            "200 levels",
            "select 1 from orders" + ", regions".repeat(5000),
            "200 levels",
            "select id from orders" + " union all select id from orders".repeat(1000),
            "limit of 1000",
            "select 1 from orders group by cube(id" + ", k".repeat(40) + ")",
            "limit of 4096",
            "select v as c0" + doubling + " from orders",
            "limit of 100000")
        .forEach(
            (query, limit) ->
                assertThatThrownBy(segue.sql(query).writeStream().format("console")::start)
                    .hasMessageContaining(limit));
  }

  @Test
  void definitionsThatUseEachOtherTwicePlanInProportionToTheirNumber() {
    String chain =
        IntStream.range(0, 40)
            .mapToObj(
                n ->
                    ", t%d as (select k from t%d union all select k from t%2$d)"
                        .formatted(n + 1, n))
            .collect(Collectors.joining());
    assertThat(
            segue
                .sql("with t0 as (select k from orders)" + chain + " select * from t40")
                .schema()
                .toString())
        .contains("k");
  }

  private static String spell(Row row) {
    return IntStream.range(0, row.size())
        .mapToObj(column -> String.valueOf(row.get(column)))
        .collect(Collectors.joining(",", "[", "]"));
  }
}
