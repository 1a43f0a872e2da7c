package dev.segue.integration.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values and names go from a table, through its snapshot or its log, into another. */
class RoundTripTest extends DatabaseTestBase {
  private static final String MIRROR =
      "from: {postgres: {DB, table: t}}\nto: {jdbc: {DB, table: mirror}}";

  /** Each line is a type and some of its values. */
  private static final List<String[]> TYPES =
      """
      boolean | true | false
      smallint | -32768 | 32767
      integer | -2147483648 | 2147483647
      bigint | -9223372036854775808 | 9223372036854775807
      real | 1.1 | NaN | -Infinity | 1e-45 | -0
      double precision | 0.1 | Infinity | 4.9e-324 | 1.7976931348623157e308
      numeric(10,2) | 0 | -0.01 | 99999999.99 | 10000 | 1.5
      numeric(18,0) | 999999999999999999 | -100000000000000000 | 1
      numeric(18,17) | -9.99999999999999999 | 0.00000000000000001
      numeric(18,13) | 99999.9999999999999 | -0.0000000000001 | 1.0001
      numeric(38,10) | 9999999999999999999999999999.9999999999 | -0.0000000001 | 0 | 10000
      numeric(50,1) | 1234567890123456789012345678901234567890123.4 | NaN
      money | 12.34 | -0.01
      text |  | it's "q"; DROP TABLE t; -- \\ \\N | 日本語 עברית 🙂 | NULL
      varchar(5) | ab | äöüßé
      char(4) | a | abcd
      bytea | \\x | \\x00ff5c27
      date | 2024-02-29 | 1969-12-31 | 0044-03-15 BC | infinity | -infinity | 12345-01-01
      timestamp | 2024-01-31 10:00:00.123456 | 0001-01-01 00:00:00 BC | infinity | 1969-12-31 23:59:59.9
      timestamptz | 2024-01-31 10:00:00.5+05:30 | 1500-01-01 00:00:00Z | -infinity | 0100-06-01 01:02:03Z BC
      time | 24:00:00 | 00:00:00.000001
      timetz | 10:00:00+02
      interval | 1 year 2 mons -3 days 04:05:06.789 | 0
      uuid | a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
      json | {"b":  1, "a": [null]} | "é"
      jsonb | {"b": 1.10, "a": "\\""} | null
      xml | <a>b</a>
      inet | 10.0.0.1 | ::1/64
      cidr | 10.0.0.0/8
      macaddr | 08:00:2b:01:02:03
      bit(3) | 101
      varbit | 1 | 10101
      point | (1.5,2)
      int4range | [1,5) | empty
      tsvector | a:1 b:2
      mood | sad | it's ok
      positive | 7
      pair | (1,"a b") | (,)
      integer[] | {} | {1,NULL,-3}
      text[] | {"",NULL,"NULL","a,b","q\\"\\\\","{}",é}
      numeric(6,2)[] | {1.5,NULL}
      timestamptz[] | {"2024-01-31 10:00:00Z",infinity}
      bytea[] | {"\\\\x00ff"}
      boolean[] | {t,f}
      uuid[] | {a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11}
      mood[] | {sad,"it's ok"}
      box[] | {(1,1),(0,0);(2,2),(1,1)}
      """
          .lines()
          .map(line -> line.split(" \\| "))
          .toList();

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void everyCommonTypeComesBackAsItWas(boolean mirrorExists) throws Exception {
    db.execute(
        "CREATE TYPE mood AS ENUM ('sad', 'it''s ok'); CREATE DOMAIN positive AS int CHECK (VALUE > 0); CREATE TYPE pair AS (a int, b text)");
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY, large text, "
            + eachColumn(i -> "c" + i + " " + TYPES.get(i)[0])
            + "); ALTER TABLE t ALTER large SET STORAGE EXTERNAL");
    if (mirrorExists) {
      db.execute("CREATE TABLE mirror (LIKE t INCLUDING ALL)");
    }
    insertValues(0);
    run(MIRROR);
    insertValues(10);
    run(MIRROR);
    // These rows lack their large value in the log, so they are looked up.
    insertValues(20);
    db.execute("UPDATE t SET id = id + 100 WHERE id >= 20");
    run(MIRROR);
    db.execute("BEGIN; SAVEPOINT s; UPDATE t SET id = id + 100 WHERE id >= 120; COMMIT");
    run(MIRROR);

    for (int i = 0; i < TYPES.size(); i++) {
      String select =
          "SELECT id, CASE WHEN num_nulls(c%1$d) = 0 THEN concat(c%1$d) END FROM ".formatted(i);
      assertThat(db.differences(select + "t", select + "mirror")).as(TYPES.get(i)[0]).isEmpty();
    }
    assertThat(db.count("mirror WHERE length(large) = 3000")).isEqualTo(21);
  }

  @Test
  void namesMayHoldQuotesSemicolonsAndOtherScripts() throws Exception {
    String from = "\"s;ch.é\"\"ma\".\"Таб'л;ица?\"";
    String to = "\"s;ch.é\"\"ma\".\"鏡\"\"; DROP TABLE x; --\"";
    db.execute(
        "CREATE SCHEMA \"s;ch.é\"\"ma\"; CREATE TABLE "
            + from
            + " (\"k\"\"ey?\" text PRIMARY KEY, \"va'l; --%s\" text, \"Select\" int)");
    db.execute(
        "INSERT INTO "
            + from
            + " VALUES ('a''); --', 'x', 1), ('b\\', (SELECT string_agg(md5(i::text), '') FROM generate_series(1, 300) i), 2), ('c', 'z', 3)");
    String job =
        "from: {postgres: {DB, table: '%s', publication: 'P''u\"b;', maxRowsPerTrigger: 1}}\nto: {jdbc: {DB, table: '%s'}}"
            .formatted(from.replace("'", "''"), to);
    run(job, 1);
    db.execute("UPDATE " + from + " SET \"k\"\"ey?\" = \"k\"\"ey?\" || '{\",}', \"Select\" = 0");
    run(job);
    db.execute("UPDATE " + from + " SET \"Select\" = 5");
    run(job);
    assertThat(db.differences("TABLE " + from, "TABLE " + to)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"numeric | 0.1234567890123456789", "numeric(5,2) | NaN", "int[] | {{1},{2}}"})
  void aValueThatDoesNotFitIsABadRecordUnlessItIsReadAsText(String type, String value)
      throws Exception {
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY, v %s); INSERT INTO t VALUES (1, '%s'), (2, NULL); CREATE TABLE mirror (LIKE t INCLUDING ALL)"
            .formatted(type, value));
    assertThatThrownBy(() -> run(MIRROR))
        .hasMessageContainingAll("`v`: `" + value + "` does not fit", "asText: [v]");
    run(MIRROR + "\nrejects: rejects");
    assertThat(db.rows("SELECT id FROM mirror")).containsExactly("2");
    assertThat(lines("rejects")).hasSize(1);
    run(MIRROR.replace("table: t", "table: t, asText: [v]") + "\ncheckpoint: another");
    assertThat(db.differences("TABLE t", "TABLE mirror")).isEmpty();
  }

  /** Adds a row for each of the types' values, and one of nulls. */
  private void insertValues(int firstId) {
    for (int row = 1; row <= 7; row++) {
      int place = row;
      db.execute(
          "INSERT INTO t VALUES ("
              + (firstId + row)
              + ", repeat('x', 3000), "
              + eachColumn(
                  i ->
                      place < TYPES.get(i).length
                          ? "'" + TYPES.get(i)[place].replace("'", "''") + "'"
                          : "NULL")
              + ")");
    }
  }

  private static String eachColumn(IntFunction<String> text) {
    return IntStream.range(0, TYPES.size()).mapToObj(text).collect(Collectors.joining(", "));
  }
}
