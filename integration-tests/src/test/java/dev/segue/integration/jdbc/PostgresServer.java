package dev.segue.integration.jdbc;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A real PostgreSQL on loopback, which can be stopped and started on the same port and data. */
final class PostgresServer implements AutoCloseable {
  private static PostgresServer shared;

  private final Path data;
  private final AtomicInteger databases = new AtomicInteger();
  private EmbeddedPostgres running;
  private int port;

  private PostgresServer() throws IOException {
    data = Files.createTempDirectory("segue-postgres-");
    start("logical");
  }

  /** The server of all tests in this JVM. */
  static synchronized PostgresServer shared() {
    try {
      if (shared == null) {
        shared = new PostgresServer();
        Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
      }
      return shared;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  int port() {
    return port;
  }

  /** A new, empty database. */
  TestDatabase createDatabase() {
    String name = "test" + databases.incrementAndGet();
    database("postgres").execute("CREATE DATABASE " + name);
    return database(name);
  }

  TestDatabase database(String name) {
    return new TestDatabase(name, "jdbc:postgresql://localhost:" + port + "/" + name, "postgres");
  }

  void start(String walLevel) throws IOException {

    running =
        EmbeddedPostgres.builder()
            .setDataDirectory(data)
            .setCleanDataDirectory(false)
            .setRegisterShutdownHook(false)
            .setPort(port)
            .setServerConfig("wal_level", walLevel)
            .setServerConfig("max_replication_slots", "50")
            .setServerConfig("wal_writer_delay", "10ms")
            .setLocaleConfig("locale", "C")
            .start();
    port = running.getPort();
    Files.writeString(
        data.resolve("pg_hba.conf"),
        "host all postgres all trust\nhost all all all scram-sha-256\n");
    database("postgres").execute("SELECT pg_reload_conf()");
  }

  void stop() throws IOException {
    running.close();
  }

  @Override
  public void close() {
    try {
      stop();
      try (Stream<Path> files = Files.walk(data)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
