package dev.segue.integration.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.segue.job.run.RunningQuery;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseRefusalTest extends DatabaseTestBase {
  private static final String PASSWORD = "s3cr3t+Pw";
  private static final String MIRROR =
      "from: {postgres: {DB, table: t}}\nto: {jdbc: {DB, table: mirror}}";

  private final String user = "user_" + db.name();

  @BeforeEach
  void createTableAndUser() {
    db.execute(
        "CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1); CREATE ROLE "
            + user
            + " LOGIN PASSWORD '"
            + PASSWORD
            + "'");
  }

  @Test
  void eachMissingPrivilegeNamesTheStatementThatGrantsIt() throws Exception {
    db.execute(
        "REVOKE ALL ON SCHEMA public FROM PUBLIC; REVOKE CONNECT ON DATABASE "
            + db.name()
            + " FROM PUBLIC");
    String job = asUser(PASSWORD).replace("table: t", "table: public.t");
    for (String statement :
        List.of(
            "GRANT CONNECT",
            "REPLICATION;",
            "GRANT USAGE",
            "GRANT SELECT",
            "CREATE PUBLICATION",
            "GRANT CREATE")) {
      String fix = fixFor(job);
      assertThat(fix).contains(statement);
      db.execute(fix);
    }
    run(job);
    db.execute("INSERT INTO t VALUES (2)");
    run(job);
    assertThat(db.count("mirror")).isEqualTo(2);
  }

  @Test
  void aWrongPasswordIsRefusedAtOnceAndNotShown() {
    assertThatThrownBy(() -> run(asUser("wrong-password")))
        .hasMessageContainingAll(
            "password authentication failed", "ALTER ROLE \"" + user + "\" PASSWORD")
        .hasMessageNotContaining("wrong-password");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ALTER TABLE t DROP CONSTRAINT t_pkey | ADD PRIMARY KEY",
        "ALTER TABLE t REPLICA IDENTITY NOTHING | REPLICA IDENTITY DEFAULT",
        "ALTER TABLE t SET UNLOGGED | SET LOGGED"
      })
  void aTableThatCannotBeFollowedIsLeftUnpublished(String damage, String statement)
      throws Exception {
    db.execute(damage);
    String fix = fixFor(MIRROR);
    assertThat(fix).contains(statement);
    assertThat(db.count("pg_publication") + db.count("pg_replication_slots")).isZero();
    db.execute(fix.replace("...", "id"));
    run(MIRROR);
    assertThat(db.count("mirror")).isOne();
  }

  @Test
  void aServerWithoutLogicalReplicationIsRefused() throws Exception {
    server.stop();
    server.start("replica");
    try {
      assertThat(fixFor(MIRROR)).startsWith("ALTER SYSTEM SET wal_level = logical;");
    } finally {
      server.stop();
      server.start("logical");
    }
  }

  @Test
  void anOutageIsRetriedForRetryFor() throws Exception {
    RunningQuery patient = start(MIRROR);
    RunningQuery hasty =
        start(
            MIRROR.replace("mirror", "other")
                + "\ncheckpoint: another\nretryFor: 500 milliseconds");
    patient.awaitCaughtUp();
    hasty.awaitCaughtUp();
    server.stop();
    try {
      assertThatThrownBy(() -> awaitEnd(hasty)).hasMessageContaining("It was retried for");
    } finally {
      server.start("logical");
    }
    db.execute("INSERT INTO t VALUES (2)");
    await().atMost(Duration.ofMinutes(1)).until(() -> db.count("mirror") == 2);
    assertThat(warnings).anyMatch(warning -> warning.contains("Retrying"));
  }

  @Test
  void noPasswordIsShownOrStored() throws Exception {
    db.execute("ALTER ROLE " + user + " SUPERUSER");
    String inParameters = db.url() + "?user=" + user + "&password=s3cr3t%2BPw";
    String inAuthority =
        db.url().replace("jdbc:postgresql://", "postgres://" + user + ":" + PASSWORD + "@");
    RunningQuery query =
        start(
            """
            from: {postgres: {url: '%s', table: t}}
            steps: [{join: {with: {jdbc: {url: '%s', user: %s, password: '%s', table: t}}, keys: [id]}}]
            to: {jdbc: {url: '%s', table: mirror}}"""
                .formatted(inParameters, db.url(), user, PASSWORD, inAuthority));
    query.awaitCaughtUp();
    db.execute("TRUNCATE t");
    List<String> shown =
        new ArrayList<>(
            List.of(
                query.plan().toString(),
                catchThrowable(() -> awaitEnd(query)).toString(),
                status().toString(),
                batches.toString(),
                warnings.toString()));
    try (Stream<Path> files = Files.walk(folder.resolve("checkpoint"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        shown.add(Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    }
    assertThat(db.count("mirror")).isOne();
    assertThat(String.join("\n", shown)).contains(db.name()).doesNotContain("s3cr3t");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:unknown://localhost/db?user=u&password=xyz",
        "jdbc:unknown://u:xyz@localhost/db",
        "jdbc:unknown://localhost:1;user=u;password={a;@xyz}",
        "jdbc:unknown:thin:u/xyz@localhost:1:db",
        "jdbc:postgresql://localhost:port/db/more?password=xyz",
        "jdbc:postgresql://localhost/db?password=%xyz"
      })
  void anUnusableUrlIsRefusedWithoutItsPassword(String url) {
    assertThatThrownBy(() -> run("from: {jdbc: {url: '" + url + "', table: t}}\nto: console"))
        .hasMessageMatching("(?s).*(--jars|`url`).*")
        .hasMessageNotContaining("xyz");
  }

  private String asUser(String password) {
    return MIRROR.replace(
        "DB", "url: '%s', user: %s, password: '%s'".formatted(db.url(), user, password));
  }

  private String fixFor(String job) {
    Throwable refusal = catchThrowable(() -> run(job));
    assertThat(refusal).hasMessageContaining("Run: ");
    return refusal.getMessage().replaceFirst("(?s).*Run: ", "");
  }
}
