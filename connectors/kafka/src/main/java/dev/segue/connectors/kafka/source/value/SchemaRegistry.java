package dev.segue.connectors.kafka.source.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.segue.connectors.kafka.client.KafkaConnection;
import dev.segue.connectors.kafka.source.KafkaOptions;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.error.UnavailableException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.Property;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLHandshakeException;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** A client of a registry with Confluent's REST API. Safe for several threads. */
final class SchemaRegistry implements AutoCloseable {
  private static final int PATIENCE_MILLIS = (int) KafkaConnection.REQUEST_TIMEOUT.toMillis();

  /** What the registry says of a schema. It has further keys. */
  private record Answer(
      String schema,
      @Nullable String schemaType,
      @Property(value = "Schemas that it names.", orElse = "[]") List<Reference> references,
      @Property(value = "Not needed.", shape = Property.Shape.REST) Node.Entries rest) {}

  private record Reference(String name, String subject, int version) {}

  private final KafkaOptions.Registry address;
  private final String base;
  private final @Nullable String credentials;
  private final Map<Integer, String> schemas = new ConcurrentHashMap<>();

  SchemaRegistry(KafkaOptions.Registry address) {
    this.address = address;
    String inUrl = parse(address).getUserInfo();
    base = address.toString().replaceFirst("/+$", "");
    credentials =
        address.user() == null
            ? inUrl
            : address.user() + ":" + requireNonNullElse(address.password(), "");
  }

  /** Throws unless the registry answers, and lets this user in. */
  void check() throws IOException {
    get("/schemas/types");
  }

  /** The Avro schema with an id, or null if there is none. */
  @Nullable String byId(int id) throws IOException {
    String schema = schemas.get(id);
    if (schema == null) {
      schema = schemaAt("/schemas/ids/" + id);
      if (schema != null) {
        schemas.put(id, schema);
      }
    }
    return schema;
  }

  /** A subject's newest Avro schema, or null if there is none. */
  @Nullable String newest(String subject) throws IOException {
    return schemaAt(versionPath(subject, "latest"));
  }

  @Override
  public void close() {
    schemas.clear();
  }

  private @Nullable String schemaAt(String path) throws IOException {
    Answer answer = answerAt(path);
    if (answer == null || !requireNonNullElse(answer.schemaType(), "AVRO").equals("AVRO")) {
      return null;
    }
    return answer.references().isEmpty()
        ? answer.schema()
        : inline(answer, new Schema.Parser(), new HashSet<>());
  }

  /** A schema with those that it refers to written into it. */
  private String inline(Answer answer, Schema.Parser parser, Set<Reference> seen)
      throws IOException {
    for (Reference reference : answer.references()) {
      Answer referred =
          seen.add(reference)
              ? answerAt(versionPath(reference.subject(), String.valueOf(reference.version())))
              : null;
      if (referred != null) {
        inline(referred, parser, seen);
      }
    }
    try {
      return parser.parse(answer.schema()).toString();
    } catch (AvroRuntimeException e) {
      throw new SegueException(
          "a schema in the registry at " + address + " is not valid Avro: " + e.getMessage(), e);
    }
  }

  private @Nullable Answer answerAt(String path) throws IOException {
    String body = get(path);
    try {
      return body == null ? null : NodeReader.read(NodeJson.parse(body), Answer.class);
    } catch (SegueException e) {
      throw new SegueException(
          base + path + " did not answer with a schema. Check `schemaRegistry`.", e);
    }
  }

  /** The body, or null for what is not found. */
  private @Nullable String get(String path) throws IOException {
    HttpURLConnection request = requestFor(path);
    try {
      int status = request.getResponseCode();
      if (status == 404) {
        return null;
      } else if (status != 200) {
        throw refusal(path, status);
      }
      return new String(request.getInputStream().readAllBytes(), UTF_8);
    } catch (SSLHandshakeException e) {
      throw new SegueException(
          "cannot set up TLS with the schema registry at " + address + ": " + e.getMessage(), e);
    } catch (IOException e) {
      throw new UnavailableException("the schema registry at " + address + " does not answer.", e);
    } finally {
      request.disconnect();
    }
  }

  /**
   * No thread may outlive a session. Java 17 cannot stop an {@code HttpClient}'s, and starts one to
   * watch any connection that is kept alive.
   */
  private HttpURLConnection requestFor(String path) throws IOException {
    HttpURLConnection request =
        (HttpURLConnection) URI.create(base + path).toURL().openConnection();
    request.setRequestProperty("Connection", "close");
    request.setRequestProperty(
        "Accept", "application/vnd.schemaregistry.v1+json, application/json");
    if (credentials != null) {
      request.setRequestProperty(
          "Authorization",
          "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
    }
    request.setInstanceFollowRedirects(false);
    request.setConnectTimeout(PATIENCE_MILLIS);
    request.setReadTimeout(PATIENCE_MILLIS);
    return request;
  }

  private SegueException refusal(String path, int status) {
    String problem =
        "the schema registry at "
            + address
            + " answered `"
            + path
            + "` with status "
            + status
            + ".";
    if (status == 401 || status == 403) {
      return new SegueException(problem + " Check `user` and `password` in `schemaRegistry`.");
    }
    return status == 408 || status == 429 || status >= 500
        ? new UnavailableException(problem, null)
        : new SegueException(problem + " Check `schemaRegistry`.");
  }

  private static String versionPath(String subject, String version) {
    return "/subjects/"
        + URLEncoder.encode(subject, UTF_8).replace("+", "%20")
        + "/versions/"
        + version;
  }

  /** The errors leave the URL out, since it may hold a password. */
  private static URI parse(KafkaOptions.Registry address) {
    SegueException invalid =
        new SegueException("`schemaRegistry` must be a URL such as http://localhost:8081.");
    try {
      URI url = new URI(address.url());
      if (url.getHost() == null
          || !List.of("http", "https").contains(String.valueOf(url.getScheme()))) {
        throw invalid;
      }
      return url;
    } catch (URISyntaxException e) {
      throw invalid;
    }
  }
}
