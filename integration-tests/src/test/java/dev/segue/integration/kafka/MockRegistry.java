package dev.segue.integration.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeWriter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/** A schema registry on loopback, with the paths, error codes and soft deletes of Confluent's. */
final class MockRegistry implements AutoCloseable {
  private static final Pattern VERSION = Pattern.compile("/subjects/(.+)/versions/(\\w+)");

  /** What the header {@code Authorization} must be, if anything. */
  volatile String authorization;

  /** The status that every request gets, if it is not 0. */
  volatile int failure;

  /** Whether this user may read schemas only by their ids. */
  volatile boolean hidesSubjects;

  /** Whether it finds new schemas incompatible. */
  volatile boolean refusesSchemas;

  final Set<String> softDeleted = ConcurrentHashMap.newKeySet();
  private final List<Registered> schemas = new CopyOnWriteArrayList<>();
  private final HttpServer server;

  private record Registered(
      String subject, String type, String text, List<Map<String, Object>> references) {}

  MockRegistry() throws IOException {
    this(HttpServer.create());
  }

  private MockRegistry(HttpServer server) throws IOException {
    this.server = server;
    server.bind(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    server.createContext("/", this::serve);
    server.start();
  }

  static MockRegistry secure(SSLContext tls) throws IOException {
    HttpsServer server = HttpsServer.create();
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    return new MockRegistry(server);
  }

  /** A value behind its frame. */
  static byte[] framed(int id, byte[] value) {
    return ByteBuffer.allocate(5 + value.length).put((byte) 0).putInt(id).put(value).array();
  }

  static UUID guidOf(int id) {
    return new UUID(7, id);
  }

  String url() {
    return (server instanceof HttpsServer ? "https" : "http")
        + "://127.0.0.1:"
        + server.getAddress().getPort();
  }

  /**
   * Adds a schema, and returns its id. It refers to the first version of some subjects, by their
   * names.
   */
  synchronized int add(String subject, String type, String text, String... references) {
    Registered schema =
        new Registered(
            subject,
            type,
            text,
            Stream.of(references)
                .map(name -> Map.<String, Object>of("name", name, "subject", name, "version", 1))
                .toList());
    if (!schemas.contains(schema)) {
      schemas.add(schema);
    }
    return schemas.indexOf(schema) + 1;
  }

  List<String> versionsOf(String subject) {
    return versions(subject).stream().map(Registered::text).toList();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    boolean isAllowed =
        authorization == null
            || authorization.equals(exchange.getRequestHeaders().getFirst("Authorization"));
    Object body =
        !isAllowed
            ? error(401, "Unauthorized")
            : failure > 0 ? error(failure, "Failure") : answer(exchange);
    int code =
        body instanceof Map<?, ?> map && map.get("error_code") instanceof Integer number
            ? number
            : 200;
    byte[] bytes = NodeJson.compact(NodeWriter.write(body)).getBytes(UTF_8);
    try (exchange) {
      exchange.getResponseHeaders().set("Connection", "close");
      exchange.sendResponseHeaders(code > 999 ? code / 100 : code, bytes.length);
      exchange.getResponseBody().write(bytes);
    }
  }

  private Object answer(HttpExchange exchange) throws IOException {
    String path = exchange.getRequestURI().getPath();
    Matcher version = VERSION.matcher(path);
    if (exchange.getRequestMethod().equals("POST")) {
      Map<?, ?> given =
          (Map<?, ?>)
              NodeWriter.toPlain(
                  NodeJson.parse(new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
      return refusesSchemas
          ? error(409, "Schema being registered is incompatible with an earlier schema")
          : Map.of(
              "id",
              add(
                  path.split("/", -1)[2],
                  (String) given.get("schemaType"),
                  (String) given.get("schema")));
    } else if (path.equals("/schemas/types")) {
      return List.of("JSON", "PROTOBUF", "AVRO");
    } else if (path.startsWith("/schemas/ids/") || path.startsWith("/schemas/guids/")) {
      return IntStream.rangeClosed(1, schemas.size())
          .filter(id -> path.endsWith("/" + id) || path.endsWith("/" + guidOf(id)))
          .mapToObj(id -> describe(schemas.get(id - 1)))
          .findFirst()
          .orElse(error(40403, "Schema not found"));
    } else if (!version.matches()) {
      return error(404, "HTTP 404 Not Found");
    }
    if (hidesSubjects) {
      return error(40301, "User is denied operation Read on Subject");
    }
    List<Registered> versions = versions(version.group(1));
    if (versions.isEmpty()
        || (softDeleted.contains(version.group(1))
            && !"deleted=true".equals(exchange.getRequestURI().getQuery()))) {
      return error(40401, "Subject not found");
    }
    return describe(
        versions.get(
            (version.group(2).equals("latest")
                    ? versions.size()
                    : Integer.parseInt(version.group(2)))
                - 1));
  }

  private List<Registered> versions(String subject) {
    return schemas.stream().filter(schema -> schema.subject().equals(subject)).toList();
  }

  /** An Avro schema's type is left out. */
  private Map<String, Object> describe(Registered schema) {
    Map<String, Object> answer =
        new HashMap<>(
            Map.of(
                "id",
                schemas.indexOf(schema) + 1,
                "schema",
                schema.text(),
                "references",
                schema.references(),
                "schemaType",
                schema.type()));
    answer.remove("schemaType", "AVRO");
    return answer;
  }

  private static Map<String, Object> error(int code, String message) {
    return Map.of("error_code", code, "message", message);
  }
}
