package dev.segue.integration.iceberg;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.apache.iceberg.rest.RESTRequest;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;

/** A REST catalog on loopback, made of the handlers that Iceberg's library has for servers. */
final class RestServer implements AutoCloseable {
  static final String TOKEN = "a-secret-token";

  private static final Pattern TABLES =
      Pattern.compile("/v1/namespaces/([^/]+)/tables(?:/([^/]+))?");

  /** Statuses to answer with in place of those of the next commits that succeed. */
  final Queue<Integer> lostAnswers = new ConcurrentLinkedQueue<>();

  final AtomicInteger conflicts = new AtomicInteger();
  private final ObjectMapper json =
      new ObjectMapper()
          .setPropertyNamingStrategy(new PropertyNamingStrategies.KebabCaseStrategy())
          .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY);
  private final JdbcCatalog tables = new JdbcCatalog(properties -> new LocalFiles(), null, true);
  private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);

  RestServer(Path warehouse) throws IOException {
    RESTSerializers.registerAll(json);
    tables.initialize(
        "rest",
        Map.of(
            "uri",
            "jdbc:h2:mem:" + UUID.randomUUID(),
            "warehouse",
            warehouse.toString(),
            "jdbc.strict-mode",
            "true"));
    server.createContext("/", this::serve);
    server.start();
  }

  Map<String, String> properties() {
    return Map.of(
        "type", "rest", "uri", "http://127.0.0.1:" + server.getAddress().getPort(), "token", TOKEN);
  }

  @Override
  public void close() {
    server.stop(0);
    tables.close();
  }

  private void serve(HttpExchange exchange) throws IOException {
    String authorization = exchange.getRequestHeaders().getFirst("Authorization");
    try (exchange) {
      try {
        if (("Bearer " + TOKEN).equals(authorization)) {
          route(exchange);
        } else {
          fail(exchange, 401, new IllegalArgumentException("unknown " + authorization));
        }
      } catch (NoSuchTableException | NoSuchNamespaceException e) {
        fail(exchange, 404, e);
      } catch (CommitFailedException | AlreadyExistsException e) {
        conflicts.incrementAndGet();
        fail(exchange, 409, e);
      }
    }
  }

  private void route(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    Matcher table = TABLES.matcher(path);
    if (!table.matches()) {
      answer(
          exchange,
          200,
          path.equals("/v1/config")
              ? ConfigResponse.builder().build()
              : CatalogHandlers.createNamespace(
                  tables, body(exchange, CreateNamespaceRequest.class)));
    } else if (table.group(2) == null) {
      answer(
          exchange,
          200,
          CatalogHandlers.createTable(
              tables, Namespace.of(table.group(1)), body(exchange, CreateTableRequest.class)));
    } else if (exchange.getRequestMethod().equals("GET")) {
      answer(
          exchange,
          200,
          CatalogHandlers.loadTable(
              tables,
              TableIdentifier.of(table.group(1), table.group(2)),
              RESTCatalogProperties.SnapshotMode.ALL));
    } else {
      Object committed =
          CatalogHandlers.updateTable(
              tables,
              TableIdentifier.of(table.group(1), table.group(2)),
              body(exchange, UpdateTableRequest.class));
      Integer status = lostAnswers.poll();
      if (status == null) {
        answer(exchange, 200, committed);
      } else {
        fail(exchange, status, new IllegalStateException("the answer was lost"));
      }
    }
  }

  private <T extends RESTRequest> T body(HttpExchange exchange, Class<T> type) throws IOException {
    return json.readValue(exchange.getRequestBody(), type);
  }

  private void fail(HttpExchange exchange, int status, RuntimeException failure)
      throws IOException {
    answer(
        exchange,
        status,
        ErrorResponse.builder()
            .responseCode(status)
            .withType(failure.getClass().getSimpleName())
            .withMessage(failure.getMessage())
            .build());
  }

  private void answer(HttpExchange exchange, int status, Object body) throws IOException {
    byte[] bytes = json.writeValueAsBytes(body);
    // A connection that stays open would wait for a delayed acknowledgement.
    exchange.getResponseHeaders().add("Connection", "close");
    exchange.sendResponseHeaders(status, bytes.length);
    exchange.getResponseBody().write(bytes);
  }

  private record LocalFiles() implements FileIO {
    @Override
    public InputFile newInputFile(String path) {
      return org.apache.iceberg.Files.localInput(path);
    }

    @Override
    public OutputFile newOutputFile(String path) {
      return org.apache.iceberg.Files.localOutput(path);
    }

    @Override
    public void deleteFile(String path) {
      new File(path).delete();
    }

    @Override
    public Map<String, String> properties() {
      return Map.of();
    }
  }
}
