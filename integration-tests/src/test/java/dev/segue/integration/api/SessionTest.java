package dev.segue.integration.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.api.AnalysisException;
import dev.segue.api.Session;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.junit.jupiter.api.Test;

class SessionTest extends SessionTestBase {
  @Test
  void hadoopPropertiesAreKeptSecret() {
    try (Session session = Session.builder().hadoop("fs.s3a.secret.key", "hunter22").build()) {
      assertThatThrownBy(
              session.readStream().json(path("hunter22")).writeStream().format("console")::start)
          .hasMessageContaining("***")
          .hasMessageNotContaining("hunter22");
    }
  }

  @Test
  void sparksNamesForTheSessionsOwnSettingsWork() {
    try (Session session =
        Session.builder()
            .config("spark.master", "local[2]")
            .config("spark.app.name", "ported")
            .config("spark.hadoop.fs.s3a.path.style.access", true)
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.ansi.enabled", true)
            .build()) {
      assertThat(session.appName()).isEqualTo("ported");
    }
  }

  @Test
  void aPropertyThatNothingWouldReadIsRefused() {
    Session.Builder builder =
        Session.builder()
            .config("spark.executor.memory", "8g")
            .config("spark.cassandra.output.ttl", 60);

    assertThatThrownBy(builder.master("local[2]")::build)
        .isInstanceOf(AnalysisException.class)
        .hasMessageContainingAll("`spark.cassandra.output.ttl`", "`master`")
        .hasMessageNotContaining("memory");
    builder.master("local-cluster[1,1,1024]").build().close();
    assertThatThrownBy(() -> builder.config("spark.sql.session.timeZone", "Europe/Berlin"))
        .isInstanceOf(AnalysisException.class)
        .hasMessageContaining("from_utc_timestamp");
    assertThatThrownBy(() -> builder.config("spark.sql.ansi.enabled", false))
        .hasMessageContaining("try_cast");
    assertThatThrownBy(() -> builder.config("spark.sql.caseSensitive", true))
        .hasMessageContaining("`spark.sql.caseSensitive` would have no effect");
  }

  @Test
  void aSchemaIsReadWithTheHadoopProperties() throws IOException {
    try (ServerSocket store = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Session session = Session.builder().hadoop("fs.hdfs.impl", "com.acme.Store").build()) {
      assertThatThrownBy(
              session.readStream().json("hdfs://127.0.0.1:" + store.getLocalPort() + "/in")::schema)
          .isInstanceOf(AnalysisException.class)
          .hasMessageContaining("com.acme.Store");
    }
  }
}
