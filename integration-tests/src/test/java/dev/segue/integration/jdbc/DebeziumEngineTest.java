package dev.segue.integration.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.segue.testkit.KafkaBroker;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A {@code jdbc} history, followed by a topic that the real Debezium fills. */
class DebeziumEngineTest extends DatabaseTestBase {
  @RegisterExtension static final KafkaBroker KAFKA = KafkaBroker.shared();

  private final String topic = KAFKA.createTopic("changes", 1);

  private volatile String lastEvent = "";
  private volatile Throwable failure;

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void givesTheSameTable(boolean withSchemas) throws Exception {
    db.execute(
        """
        CREATE TABLE t (id int PRIMARY KEY, price numeric(10,2), born date, seen timestamp, paid timestamptz, ok boolean,
          uid uuid, data bytea, tags text[], body text);
        ALTER TABLE t ALTER body SET STORAGE EXTERNAL""");
    insert(1, 6);
    String job =
        """
        from:
          followedBy:
            - jdbc: {DB, table: t, maxRowsPerTrigger: 2}
            - kafka: {bootstrapServers: '%s', topic: %s, startingOffsets: latest, format: debezium, keys: [id]}
        to: {jdbc: {DB, table: mirror}}"""
            .formatted(KAFKA.bootstrapServers(), topic);
    try (DebeziumEngine<ChangeEvent<String, String>> engine =
        DebeziumEngine.create(Json.class)
            .using(settings(withSchemas))
            .using((success, message, error) -> failure = error)
            .notifying(this::send)
            .build()) {
      new Thread(engine).start();
      awaitDebezium(() -> db.count("pg_stat_replication WHERE state = 'streaming'") == 1);
      run(job, 1);
      db.execute(
          "UPDATE t SET price = -price, seen = seen + interval '1.5 seconds'; DELETE FROM t WHERE id IN (1, 5)");
      run(job, 1);
      insert(7, 8);
      db.execute(
          "UPDATE t SET born = '1969-07-20' WHERE id > 2; UPDATE t SET id = 9, body = 'moved' WHERE id = 3");
      db.execute("INSERT INTO t (id, body) VALUES (0, 'the end')");
      awaitDebezium(() -> lastEvent.contains("the end"));
    }
    run(job);
    String rows = "SELECT id, price, born, seen, paid, ok, uid::text, data, tags, md5(body) FROM ";
    assertThat(db.differences(rows + "t", rows + "mirror")).isEmpty();
  }

  private void awaitDebezium(BooleanSupplier condition) {
    await().atMost(Duration.ofMinutes(2)).until(() -> failure != null || condition.getAsBoolean());
    if (failure != null) {
      throw new AssertionError("Debezium failed", failure);
    }
  }

  private void insert(int first, int last) {
    db.execute(
        """
        INSERT INTO t SELECT i, i * 1.29, '2001-02-03'::date + i, '2025-01-01 10:00:00.123456', '2025-01-01 10:00:00.5+02', i %% 2 = 0,
          md5(i::text)::uuid, '\\x00ff', ARRAY['a', i::text], repeat(i::text, 3000) FROM generate_series(%d, %d) i"""
            .formatted(first, last));
  }

  private void send(ChangeEvent<String, String> event) {
    byte[] value = event.value() == null ? null : event.value().getBytes(UTF_8);
    KAFKA.send(List.of(new ProducerRecord<>(topic, event.key().getBytes(UTF_8), value)));
    lastEvent = String.valueOf(event.value());
  }

  private Properties settings(boolean withSchemas) {
    Properties settings = new Properties();
    settings.putAll(
        Map.of(
            "name", db.name(),
            "connector.class", "io.debezium.connector.postgresql.PostgresConnector",
            "offset.storage", DebeziumOffsets.NAME,
            "converter.schemas.enable", String.valueOf(withSchemas),
            "plugin.name", "pgoutput",
            "snapshot.mode", "no_data",
            "topic.prefix", "shop",
            "table.include.list", "public.t",
            "poll.interval.ms", "20"));
    settings.putAll(
        Map.of(
            "database.hostname", "localhost",
            "database.port", String.valueOf(server.port()),
            "database.user", db.user(),
            "database.password", "unused",
            "database.dbname", db.name()));
    return settings;
  }
}
