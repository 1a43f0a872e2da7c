package dev.segue.connectors.kafka.source.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.segue.connectors.kafka.source.KafkaOptions;
import dev.segue.spi.error.UnavailableException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SchemaRegistryTest {
  private HttpServer server;
  private KafkaOptions.Registry address;

  @BeforeEach
  void serve() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    server.createContext("/schemas/ids/1", SchemaRegistryTest::answer);
    server.createContext("/schemas/ids/2", HttpExchange::close);
    server.start();
    address =
        new KafkaOptions.Registry("http://127.0.0.1:" + server.getAddress().getPort(), null, null);
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void leavesNoThreadBehind() throws IOException {
    Set<Thread> before = Thread.getAllStackTraces().keySet();

    try (SchemaRegistry registry = new SchemaRegistry(address)) {
      assertThat(registry.byId(1)).isEqualTo("\"int\"");
    }

    assertThat(Thread.getAllStackTraces().keySet()).isSubsetOf(before);
  }

  @Test
  void aDroppedConnectionIsAnOutage() {
    try (SchemaRegistry registry = new SchemaRegistry(address)) {
      assertThatThrownBy(() -> registry.byId(2))
          .isInstanceOf(UnavailableException.class)
          .hasMessageContainingAll(address.url(), "does not answer");
    }
  }

  /** Confirms a request to close the connection, which the JDK's server leaves to its handlers. */
  private static void answer(HttpExchange exchange) throws IOException {
    if ("close".equals(exchange.getRequestHeaders().getFirst("Connection"))) {
      exchange.getResponseHeaders().set("Connection", "close");
    }
    byte[] body = "{\"schema\": \"\\\"int\\\"\"}".getBytes(UTF_8);
    try (exchange) {
      exchange.sendResponseHeaders(200, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
