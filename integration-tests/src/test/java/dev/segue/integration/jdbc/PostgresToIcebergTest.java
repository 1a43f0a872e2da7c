package dev.segue.integration.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PostgresToIcebergTest extends DatabaseTestBase {
  private static final String MIRROR =
      "from: {postgres: {DB, table: t, maxRowsPerTrigger: 100}}\nto: {iceberg: {path: mirror, partitionBy: 'bucket(2, v)'}}";

  /**
   * Rows change between the snapshot's batches and after it: in their keys, in their partitions,
   * and around a large value that the log leaves out.
   */
  @Test
  void theTableEndsEqualToTheDatabases() throws Exception {
    db.execute(
        """
        CREATE TABLE t (id int PRIMARY KEY, v int, amount numeric(12, 2), at timestamptz, token uuid, body text);
        ALTER TABLE t ALTER body SET STORAGE EXTERNAL;
        INSERT INTO t SELECT i, 0, i / 4.0, now(), gen_random_uuid(), repeat(i::text, i % 7 * 400) FROM generate_series(1, 300) i""");
    for (int round = 1; round <= 5; round++) {
      run(MIRROR, 1);
      db.execute(
          """
          UPDATE t SET v = v + 1 WHERE id %% 7 = %1$d;
          DELETE FROM t WHERE id %% 11 = %1$d;
          UPDATE t SET id = -id WHERE id %% 13 = %1$d;
          INSERT INTO t (id, v) VALUES (1000 + %1$d, 0)"""
              .formatted(round));
    }
    run(MIRROR);
    run("from: {iceberg: {path: mirror}}\nto: {jdbc: {DB, table: copy}}\ncheckpoint: copying");

    String rows = "SELECT id, v, amount, at, token::text, body FROM ";
    assertThat(db.count("copy")).isGreaterThan(100);
    assertThat(db.differences(rows + "t", rows + "copy")).isEmpty();
  }
}
