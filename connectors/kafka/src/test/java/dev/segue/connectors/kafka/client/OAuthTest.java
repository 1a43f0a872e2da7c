package dev.segue.connectors.kafka.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** This module's class path has no broker, which would bring the libraries that a login needs. */
class OAuthTest {
  private static final String ALLOWED_URLS = "org.apache.kafka.sasl.oauthbearer.allowed.urls";

  @Test
  void aClientFetchesItsTokenFromAUrlThatTheProcessAllows() throws IOException {
    List<String> logins = new CopyOnWriteArrayList<>();
    byte[] answer =
        ("{\"access_token\": \""
                + base64("{\"alg\":\"none\"}")
                + "."
                + base64("{\"sub\":\"app\",\"exp\":9999999999,\"iat\":1}")
                + ".x\"}")
            .getBytes(UTF_8);
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    server.createContext(
        "/token",
        exchange -> {
          try (exchange) {
            logins.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(200, answer.length);
            exchange.getResponseBody().write(answer);
          }
        });
    server.start();
    String address = "127.0.0.1:" + server.getAddress().getPort();
    KafkaConnection connection =
        new KafkaConnection(
            address,
            Map.of(
                "security.protocol", "SASL_PLAINTEXT",
                "sasl.mechanism", "OAUTHBEARER",
                "sasl.oauthbearer.token.endpoint.url", "http://" + address + "/token",
                "sasl.login.callback.handler.class",
                    "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginCallbackHandler",
                "sasl.jaas.config",
                    "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule required clientId=\"app\" clientSecret=\"hush-hush\";"));
    try {
      assertThatThrownBy(() -> new ClusterAdmin(connection))
          .hasMessageContaining(ALLOWED_URLS)
          .hasMessageNotContaining("hush-hush");
      System.setProperty(ALLOWED_URLS, "http://" + address + "/token");
      new ClusterAdmin(connection).close();
    } finally {
      System.clearProperty(ALLOWED_URLS);
      server.stop(0);
    }

    assertThat(logins).singleElement().asString().contains("grant_type=client_credentials");
  }

  private static String base64(String json) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(json.getBytes(UTF_8));
  }
}
