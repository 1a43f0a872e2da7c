package dev.segue.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.segue.formats.debezium.ConnectType;
import dev.segue.formats.debezium.DebeziumRows;
import dev.segue.formats.text.TextInput;
import dev.segue.spi.error.Limits;
import dev.segue.spi.text.Numbers;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads Debezium's events from JSON, with or without Connect's {@code {schema, payload}} around
 * them. It is for one thread.
 */
public final class DebeziumJson {
  private static final int MOST_EXACT_CHARS = 100;

  private final JsonScanner scanner = new JsonScanner();

  /** The last schema, as written and as read. The events of one table nearly all have the same. */
  private byte[] schemaText = {};

  private ConnectType schema = ConnectType.UNKNOWN;

  /**
   * What a record holds.
   *
   * @param parts null for a tombstone
   */
  record Event(@Nullable Map<?, ?> parts, ConnectType type) {
    @Nullable String addTo(DebeziumRows rows, DebeziumRows.Link link) {
      return parts == null ? null : rows.add(parts, type, link);
    }
  }

  /**
   * Adds the rows of the one event that some bytes hold. Returns null, or else what is wrong with
   * it.
   */
  public @Nullable String decode(
      byte[] bytes, int start, int length, DebeziumRows.Link link, DebeziumRows rows) {
    if (length > Limits.TEXT_RECORD_BYTES) {
      return "the record passes " + TextInput.RECORD_LIMIT + ".";
    }
    scanner.reset(bytes, start, start + length);
    try {
      Event event = read(scanner);
      if (scanner.peek() != JsonScanner.END) {
        throw scanner.expected("the end of the record");
      }
      return event.addTo(rows, link);
    } catch (BadJson e) {
      return e.problem();
    }
  }

  /** The columns of a key, as a header has them; null if it holds no JSON object. */
  public @Nullable Map<?, ?> readKey(byte[] header) {
    scanner.reset(header, 0, header.length);
    try {
      return valueOf(scanner, 0) instanceof Map<?, ?> key
          ? key.get("payload") instanceof Map<?, ?> wrapped ? wrapped : key
          : null;
    } catch (BadJson e) {
      return null;
    }
  }

  /** Reads the record at a scanner's position. */
  Event read(JsonScanner in) {
    return read(in, true);
  }

  private Event read(JsonScanner in, boolean mayWrap) {
    if (in.peek() == 'n') {
      in.skipWord("null");
      return new Event(null, ConnectType.UNKNOWN);
    }
    in.requireRecord();
    Map<String, @Nullable Object> parts = new HashMap<>();
    Event payload = null;
    ConnectType type = ConnectType.UNKNOWN;
    for (boolean more = in.enter('}'); more; more = in.proceed('}')) {
      in.scanName();
      String name = in.textAsString();
      if (DebeziumRows.PARTS.contains(name)) {
        parts.put(name, valueOf(in, 1));
      } else if (mayWrap && name.equals("payload")) {
        payload = read(in, false);
      } else if (mayWrap && name.equals("schema")) {
        type = readSchema(in);
      } else {
        in.skipValue(1);
      }
    }
    return new Event(payload == null ? parts : payload.parts(), type);
  }

  private ConnectType readSchema(JsonScanner in) {
    in.peek();
    int start = in.position;
    in.skipValue(1);
    if (!Arrays.equals(in.bytes, start, in.position, schemaText, 0, schemaText.length)) {
      in.position = start;
      schema = ConnectType.ofJson(valueOf(in, 1));
      schemaText = Arrays.copyOfRange(in.bytes, start, in.position);
    }
    return schema;
  }

  private static @Nullable Object valueOf(JsonScanner in, int depth) {
    int first = in.peek();
    if (depth >= Limits.NESTING_LEVELS) {
      throw BadJson.tooDeep();
    } else if (first == '"') {
      in.scanString();
      return in.textAsString();
    } else if (first == '{') {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      for (boolean more = in.enter('}'); more; more = in.proceed('}')) {
        in.scanName();
        fields.put(in.textAsString(), valueOf(in, depth + 1));
      }
      return fields;
    } else if (first == '[') {
      List<@Nullable Object> items = new ArrayList<>();
      for (boolean more = in.enter(']'); more; more = in.proceed(']')) {
        items.add(valueOf(in, depth + 1));
      }
      return items;
    }
    int start = in.position;
    in.skipValue(depth);
    return first == 'n'
        ? null
        : first == 't' || first == 'f' ? (Object) (first == 't') : numberOf(in, start);
  }

  /** The number that has just been scanned. */
  private static Object numberOf(JsonScanner in, int start) {
    if (in.simple) {
      long digits = in.negative ? -in.digits : in.digits;
      return in.scale == 0 ? (Object) digits : BigDecimal.valueOf(digits, in.scale);
    }
    long whole = Numbers.parseLong(in.bytes, start, in.position - start);
    if (whole != Numbers.INVALID) {
      return whole;
    }
    String text = new String(in.bytes, start, in.position - start, UTF_8);
    // A BigDecimal keeps every digit, and a double bounds an exponent.
    return text.length() <= MOST_EXACT_CHARS && text.matches("[-0-9.]+")
        ? new BigDecimal(text)
        : (Object) Double.parseDouble(text);
  }
}
