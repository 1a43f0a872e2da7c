package dev.segue.connectors.kafka.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeJson;
import dev.segue.spi.option.NodeReader;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.option.Property;
import java.net.URLEncoder;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A client of a registry. Safe for several threads. */
public final class SchemaRegistry implements AutoCloseable {
  /** What the registry says of a schema. It has further keys. */
  private record Answer(
      String schema,
      @Nullable Integer id,
      @Property(value = "Its language.", orElse = "avro") SchemaType schemaType,
      @Property(value = "Schemas that it names.", orElse = "[]") List<Reference> references,
      @Property(value = "Not needed.", shape = Property.Shape.REST) Node.Entries rest) {}

  private record Reference(String name, String subject, int version) {}

  private final RegistryAddress address;
  private final RegistryHttp http;
  private final Map<SchemaId, RegisteredSchema> schemas = new ConcurrentHashMap<>();

  public SchemaRegistry(RegistryAddress address) {
    this.address = address;
    http = new RegistryHttp(address);
  }

  /** The subject of a topic's values. */
  public static String subjectOf(String topic) {
    return topic + "-value";
  }

  /** Throws unless a registry answers, and lets this user in. */
  public void check() {
    // Any user may ask for the types, but an older registry has only the ids.
    if (http.send("/schemas/types", null).status() != 200) {
      answerAt(new SchemaId.Serial(1).path());
    }
  }

  /** A subject's newest schema, or null if there is none. It throws if that is of another type. */
  public @Nullable RegisteredSchema newest(String subject, SchemaType type) {
    RegisteredSchema newest = schemaAt(versionsOf(subject) + "/latest");
    if (newest != null && newest.type() != type) {
      throw new SegueException(
          "the subject `" + subject + "` in " + address + " needs " + newest.type().option() + ".");
    }
    return newest;
  }

  /** Adds a schema to a subject, unless it is there, and returns its id. */
  public int register(String subject, SchemaType type, String text) {
    String path = versionsOf(subject);
    RegistryHttp.Response response =
        http.send(
            path,
            NodeJson.compact(NodeWriter.write(Map.of("schemaType", type.name(), "schema", text))));
    if (response.status() == 200
        && response.body() != null
        && response.body().get("id") instanceof Node.Scalar id) {
      return NodeReader.read(id, Integer.class);
    }
    throw http.refusal(path, response);
  }

  @Override
  public void close() {
    schemas.clear();
  }

  /** The schema with an id, or null if there is none. */
  @Nullable RegisteredSchema byId(SchemaId id) {
    return schemas.computeIfAbsent(id, unknown -> schemaAt(id.path()));
  }

  private @Nullable RegisteredSchema schemaAt(String path) {
    Answer answer = answerAt(path);
    if (answer == null) {
      return null;
    }
    Map<String, String> imports = new LinkedHashMap<>();
    addImports(answer, imports, new HashSet<>());
    return new RegisteredSchema(
        requireNonNullElse(answer.id(), 0), answer.schemaType(), answer.schema(), imports);
  }

  /** A schema goes on referring to a version that has been soft-deleted. */
  private void addImports(Answer answer, Map<String, String> imports, Set<String> seen) {
    for (Reference reference : answer.references()) {
      if (seen.add(reference.name())) {
        Answer imported =
            answerAt(versionsOf(reference.subject()) + "/" + reference.version() + "?deleted=true");
        if (imported == null) {
          throw new SegueException(
                  address
                      + " lacks version "
                      + reference.version()
                      + " of the subject `"
                      + reference.subject()
                      + "`, which another schema refers to.")
              .fatal();
        }
        addImports(imported, imports, seen);
        imports.put(reference.name(), imported.schema());
      }
    }
  }

  private @Nullable Answer answerAt(String path) {
    RegistryHttp.Response response = http.send(path, null);
    if (response.isAbsent()) {
      return null;
    } else if (response.status() != 200) {
      throw http.refusal(path, response);
    }
    try {
      return NodeReader.read(requireNonNullElse(response.body(), Node.scalar("")), Answer.class);
    } catch (SegueException e) {
      throw new SegueException(
              address
                  + " did not answer `"
                  + path
                  + "` with a schema. Check the URL in `schemaRegistry`.",
              e)
          .fatal();
    }
  }

  private static String versionsOf(String subject) {
    return "/subjects/" + URLEncoder.encode(subject, UTF_8).replace("+", "%20") + "/versions";
  }
}
