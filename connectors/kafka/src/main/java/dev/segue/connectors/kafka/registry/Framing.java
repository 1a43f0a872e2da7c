package dev.segue.connectors.kafka.registry;

import dev.segue.spi.connector.Resources;
import dev.segue.spi.error.SegueException;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Confluent's framing of a value, for one thread. A frame is a zero byte and a four-byte id, or a
 * one and a GUID. For Protobuf, the message's indexes follow. It comes first in the value, or
 * stands in a header.
 *
 * @param <S> a schema as its decoder takes it
 */
public final class Framing<S> {
  private static final String HEADER = "__value_schema_id";
  private static final int SERIAL_FRAME_BYTES = 5;
  private static final int MOST_REMEMBERED = 4096;

  /** The indexes of a file's first message, which one zero byte stands for. */
  public static final List<Integer> FIRST_MESSAGE = List.of(0);

  /** Decodes what a frame holds, or tells what is wrong with it. */
  public interface Payloads<S> {
    @Nullable String decode(S schema, byte[] bytes, int start, int length) throws IOException;
  }

  private record Frame(SchemaId id, List<Integer> indexes) {}

  /** A frame's schema, or else why it has none. */
  private record Lookup<S>(@Nullable S schema, @Nullable String problem) {}

  private final SchemaRegistry registry;
  private final SchemaType type;
  private final BiFunction<RegisteredSchema, List<Integer>, S> prepare;
  private final Payloads<S> payloads;
  private final Map<Frame, Lookup<S>> lookups = new HashMap<>();

  /**
   * Neighbouring values mostly have one frame, which is then neither parsed nor looked up again.
   */
  private byte[] lastFrame = {};

  private @Nullable Lookup<S> lastLookup;

  public Framing(
      RegistryAddress address,
      Resources resources,
      SchemaType type,
      BiFunction<RegisteredSchema, List<Integer>, S> prepare,
      Payloads<S> payloads) {
    this.registry =
        resources.shared(address, SchemaRegistry.class, () -> new SchemaRegistry(address));
    this.type = type;
    this.prepare = prepare;
    this.payloads = payloads;
  }

  /** The frame that a sink writes. For Protobuf it names the first message. */
  public static byte[] frameOf(SchemaType type, int id) {
    return ByteBuffer.allocate(SERIAL_FRAME_BYTES + (type == SchemaType.PROTOBUF ? 1 : 0))
        .putInt(1, id)
        .array();
  }

  /**
   * What was wrong with a value that was read as a bare one, and the likely cause if it has a
   * frame.
   */
  public static @Nullable String explain(
      @Nullable String problem, Headers headers, byte[] bytes, int start, int length) {
    if (problem == null) {
      return null;
    }
    boolean isFramed =
        headers.lastHeader(HEADER) != null || (length >= SERIAL_FRAME_BYTES && bytes[start] == 0);
    return isFramed
        ? "the value seems to have Confluent's framing, which needs `schemaRegistry` and its schema's `format`. Read without that, "
            + problem
        : problem;
  }

  /** Decodes a value, or tells what is wrong with it. */
  public @Nullable String decode(Headers headers, byte[] bytes, int start, int length)
      throws IOException {
    Header header = headers.lastHeader(HEADER);
    byte[] inHeader = header == null ? null : header.value();
    Lookup<S> found =
        inHeader == null ? find(bytes, start, length) : find(inHeader, 0, inHeader.length);
    if (found == null) {
      return inHeader != null
          ? "the header `" + HEADER + "` holds no schema id of Confluent's framing"
          : "the value does not start with a schema id, as Confluent's framing does. "
              + adviceForBareValues();
    }
    int skipped = inHeader == null ? lastFrame.length : 0;
    return found.schema() == null
        ? found.problem()
        : payloads.decode(found.schema(), bytes, start + skipped, length - skipped);
  }

  /** Looks up the frame that some bytes start with, and remembers it. Null if they have none. */
  private @Nullable Lookup<S> find(byte[] bytes, int start, int length) {
    if (lastLookup == null
        || !Arrays.equals(
            bytes,
            start,
            start + Math.min(length, lastFrame.length),
            lastFrame,
            0,
            lastFrame.length)) {
      ByteBuffer in = ByteBuffer.wrap(bytes, start, length);
      Frame frame = readFrame(in);
      if (frame == null) {
        return null;
      } else if (lookups.size() == MOST_REMEMBERED) {
        lookups.clear();
      }
      lastLookup = lookups.computeIfAbsent(frame, this::lookUp);
      lastFrame = Arrays.copyOfRange(bytes, start, in.position());
    }
    return lastLookup;
  }

  private String adviceForBareValues() {
    return switch (type) {
      case AVRO -> "Bare Avro needs `avroSchema`";
      case JSON -> "Bare JSON needs no `schemaRegistry`";
      case PROTOBUF -> "Bare Protobuf needs `descriptor`";
    };
  }

  private @Nullable Frame readFrame(ByteBuffer in) {
    try {
      SchemaId id =
          switch (in.get()) {
            case 0 -> new SchemaId.Serial(in.getInt());
            case 1 -> new SchemaId.Guid(new UUID(in.getLong(), in.getLong()));
            default -> null;
          };
      return id == null
          ? null
          : new Frame(id, type == SchemaType.PROTOBUF ? readIndexes(in) : FIRST_MESSAGE);
    } catch (BufferUnderflowException | IllegalArgumentException e) {
      return null;
    }
  }

  private static List<Integer> readIndexes(ByteBuffer in) {
    List<Integer> indexes = new ArrayList<>();
    for (int left = readNumber(in); left > 0; left--) {
      indexes.add(readNumber(in));
    }
    return indexes.isEmpty() ? FIRST_MESSAGE : indexes;
  }

  /** A signed number of seven bits a byte. */
  private static int readNumber(ByteBuffer in) {
    int value = 0;
    byte next = -1;
    for (int shift = 0; next < 0 && shift < Integer.SIZE; shift += 7) {
      next = in.get();
      value |= (next & 0x7f) << shift;
    }
    return (value >>> 1) ^ -(value & 1);
  }

  private Lookup<S> lookUp(Frame frame) {
    RegisteredSchema schema = registry.byId(frame.id());
    String subject = "the value's frame names the schema " + frame.id();
    if (schema == null) {
      return new Lookup<>(null, subject + ", which the schema registry does not have");
    } else if (schema.type() != type) {
      return new Lookup<>(null, subject + ", which needs " + schema.type().option());
    }
    try {
      return new Lookup<>(prepare.apply(schema, frame.indexes()), null);
    } catch (SegueException e) {
      return new Lookup<>(null, subject + ", but " + e.detail());
    }
  }
}
