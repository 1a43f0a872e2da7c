package dev.segue.integration.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.connectors.kafka.registry.RegistryAddress;
import dev.segue.connectors.kafka.registry.RegistryOptions;
import dev.segue.connectors.kafka.registry.SchemaRegistry;
import dev.segue.connectors.kafka.registry.SchemaType;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.UnavailableException;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SchemaRegistryTest {
  private static final String SECRET = "open,ses@me";

  @TempDir Path folder;
  private MockRegistry registry;

  @BeforeEach
  void serve() throws IOException {
    registry = new MockRegistry();
    registry.add("s", "AVRO", "\"int\"");
  }

  @AfterEach
  void stop() {
    registry.close();
  }

  @Test
  void leavesNoThreadBehind() throws IOException {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    assertThat(schemaFrom(registry.url())).isEqualTo("\"int\"");
    assertThat(Thread.getAllStackTraces().keySet()).isSubsetOf(before);
  }

  @Test
  void takesAPasswordOrATokenAndShowsNeither() throws IOException {
    registry.authorization =
        "Basic " + Base64.getEncoder().encodeToString(("me:" + SECRET).getBytes(UTF_8));
    assertThat(schemaFrom(Map.of("url", registry.url(), "user", "me", "password", SECRET)))
        .isNotEmpty();
    assertThat(schemaFrom(registry.url().replace("//", "//me:open,ses%40me@"))).isNotEmpty();
    assertThatThrownBy(() -> schemaFrom(registry.url().replace("//", "//me:guess@")))
        .isExactlyInstanceOf(SegueException.class)
        .hasMessageContaining("401")
        .hasMessageNotContaining("guess");

    registry.authorization = "Bearer a.b.c";
    assertThat(schemaFrom(Map.of("url", registry.url(), "token", "a.b.c\n"))).isNotEmpty();
    assertThatThrownBy(() -> schemaFrom(Map.of("url", registry.url(), "token", "x.y\nz")))
        .hasMessageContaining("`token`")
        .hasMessageNotContaining("x.y");
  }

  @Test
  void triesEachUrlBeforeItCallsItAnOutage() throws IOException {
    try (MockRegistry failing = new MockRegistry()) {
      failing.failure = 503;
      assertThat(schemaFrom(List.of(failing.url(), registry.url()))).isNotEmpty();
      assertThat(schemaFrom(failing.url() + "/, " + registry.url())).isNotEmpty();
      assertThatThrownBy(() -> schemaFrom(failing.url()))
          .isInstanceOf(UnavailableException.class)
          .hasMessageContaining("503");
    }
    registry.close();
    assertThatThrownBy(() -> schemaFrom(registry.url()))
        .isInstanceOf(UnavailableException.class)
        .hasMessageContainingAll(registry.url(), "does not answer");
  }

  @Test
  void aHostMayHaveAnUnderscore() throws IOException {
    RegistryAddress address = addressOf("http://me:secret@schema_registry:8081/apis/v7/");

    assertThat(address.urls()).containsExactly("http://schema_registry:8081/apis/v7");
    assertThat(URI.create(address.urls().get(0)).toURL()).hasHost("schema_registry").hasPort(8081);
    for (String wrong :
        List.of("localhost:8081", "ftp://a", "http://me:secret@a b", "http://a:99999")) {
      assertThatThrownBy(() -> addressOf(wrong))
          .hasMessageContaining("must be a URL")
          .hasMessageNotContaining("secret");
    }
  }

  @Test
  void trustsTheCertificatesOfAStoreOrAPemFile() throws Exception {
    Path keys = folder.resolve("keys.p12");
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-alias",
                "own",
                "-keyalg",
                "EC",
                "-dname",
                "CN=registry",
                "-ext",
                "san=ip:127.0.0.1",
                "-storepass",
                "changeit",
                "-keystore",
                keys.toString())
            .start();
    assertThat(keytool.waitFor()).isZero();
    KeyStore store = KeyStore.getInstance(keys.toFile(), "changeit".toCharArray());
    Path pem =
        Files.writeString(
            folder.resolve("ca.pem"),
            "-----BEGIN CERTIFICATE-----\n"
                + Base64.getMimeEncoder().encodeToString(store.getCertificate("own").getEncoded())
                + "\n-----END CERTIFICATE-----\n");
    KeyManagerFactory managers =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    managers.init(store, "changeit".toCharArray());
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(managers.getKeyManagers(), null, null);

    try (MockRegistry secure = MockRegistry.secure(tls)) {
      secure.add("s", "AVRO", "\"int\"");
      assertThatThrownBy(() -> schemaFrom(secure.url()))
          .isExactlyInstanceOf(SegueException.class)
          .hasMessageContaining("`trustStore`");
      assertThat(schemaFrom(Map.of("url", secure.url(), "trustStore", pem.toString())))
          .isNotEmpty();
      assertThat(
              schemaFrom(
                  Map.of(
                      "url",
                      secure.url(),
                      "trustStore",
                      keys.toString(),
                      "trustStorePassword",
                      "changeit",
                      "keyStore",
                      keys.toString(),
                      "keyStorePassword",
                      "changeit")))
          .isNotEmpty();
      assertThatThrownBy(
              () ->
                  schemaFrom(
                      Map.of(
                          "url",
                          secure.url(),
                          "trustStore",
                          keys.toString(),
                          "trustStorePassword",
                          "guess")))
          .hasMessageContaining("cannot read the `trustStore`")
          .hasMessageNotContaining("guess");
    }
  }

  private static RegistryAddress addressOf(Object option) throws IOException {
    return RegistryAddress.of(
        NodeReader.read(NodeWriter.write(option), RegistryOptions.class),
        new TestConnectorContext());
  }

  private static String schemaFrom(Object option) throws IOException {
    try (SchemaRegistry client = new SchemaRegistry(addressOf(option))) {
      client.check();
      return client.newest("s", SchemaType.AVRO).text();
    }
  }
}
