package dev.segue.stores;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.api.Session;
import dev.segue.api.Trigger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.minikdc.MiniKdc;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A query on a cluster that needs Kerberos. Hadoop keeps one login for a JVM, so each query has its
 * own.
 */
class KerberosTest {
  private static final String HOST = "localhost";

  @TempDir private static Path folder;
  private static MiniKdc kdc;
  private static MiniDFSCluster cluster;
  private static String principal;
  private static Map<String, String> settings;

  @BeforeAll
  static void startCluster() throws Exception {
    kdc = new MiniKdc(MiniKdc.createConf(), Files.createDirectory(folder.resolve("kdc")).toFile());
    kdc.start();
    kdc.createPrincipal(keytab().toFile(), "hdfs/" + HOST);
    principal = "hdfs/" + HOST + "@" + kdc.getRealm();
    settings =
        Map.of(
            "hadoop.security.authentication", "kerberos",
            "dfs.namenode.kerberos.principal", principal,
            "dfs.data.transfer.protection", "authentication",
            "dfs.replication", "1");
    Configuration servers = new Configuration();
    settings.forEach(servers::set);
    servers.set("dfs.namenode.keytab.file", keytab().toString());
    servers.set("dfs.datanode.keytab.file", keytab().toString());
    servers.set("dfs.datanode.kerberos.principal", principal);
    servers.set("dfs.web.authentication.kerberos.principal", principal);
    servers.setBoolean("dfs.block.access.token.enable", true);
    servers.setBoolean("ignore.secure.ports.for.testing", true);
    cluster = new MiniDFSCluster.Builder(servers, folder.resolve("hdfs").toFile()).build();
  }

  @AfterAll
  static void stopCluster() {
    if (cluster != null) {
      cluster.shutdown();
    }
    kdc.stop();
  }

  @Test
  void theJobsSettingsAndAKeytabLogIn() throws Exception {
    assertThat(
            query(settings, Map.of("KRB5PRINCIPAL", principal, "KRB5KEYTAB", keytab().toString())))
        .contains("read back: [7]");
  }

  @Test
  void saysHowToLogIn() throws Exception {
    assertThat(query(settings, Map.of())).contains("`kinit`").doesNotContain("read back");
  }

  @Test
  void saysThatTheClusterNeedsKerberos() throws Exception {
    assertThat(query(Map.of(), Map.of()))
        .contains("`hadoop.security.authentication: kerberos`")
        .doesNotContain("read back");
  }

  private static Path keytab() {
    return folder.resolve("keytab");
  }

  /** All that the query's process prints. */
  private static String query(Map<String, String> hadoop, Map<String, String> environment)
      throws Exception {
    Path input = Files.writeString(folder.resolve("in.json"), "{\"id\": 7}\n");
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-Djava.security.krb5.conf=" + kdc.getKrb5conf(),
                "-cp",
                System.getProperty("java.class.path"),
                Client.class.getName(),
                input.toString(),
                "hdfs://" + HOST + ":" + cluster.getNameNodePort() + "/" + UUID.randomUUID()));
    hadoop.forEach((key, value) -> command.addAll(List.of(key, value)));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().put("KRB5CCNAME", folder.resolve("no-tickets").toString());
    builder.environment().putAll(environment);
    Process process = builder.start();
    try {
      return new String(process.getInputStream().readAllBytes(), UTF_8);
    } finally {
      process.destroyForcibly();
    }
  }

  /**
   * Copies a local file to a folder of the cluster, and reads it back. Keys and values for Hadoop
   * follow those two.
   */
  static final class Client {
    private Client() {}

    public static void main(String[] arguments) {
      Session.Builder builder = Session.builder();
      for (int i = 2; i < arguments.length; i += 2) {
        builder.hadoop(arguments[i], arguments[i + 1]);
      }
      try (Session session = builder.build()) {
        session
            .readStream()
            .json(arguments[0])
            .writeStream()
            .format("parquet")
            .option("checkpointLocation", arguments[1] + "/checkpoint")
            .trigger(Trigger.availableNow())
            .start(arguments[1] + "/out")
            .awaitTermination();
        session
            .readStream()
            .parquet(arguments[1] + "/out")
            .writeStream()
            .format("memory")
            .queryName("copy")
            .trigger(Trigger.availableNow())
            .start()
            .awaitTermination();
        System.out.println(
            "read back: " + session.table("copy").stream().map(row -> row.get("id")).toList());
      }
    }
  }
}
