package dev.segue.spi.option;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Trees as JSON text. */
public final class NodeJson {
  private static final JsonFactory JSON = new JsonFactory();

  private NodeJson() {}

  /** Reads one JSON value. */
  public static Node parse(String text) {
    try (JsonParser parser = JSON.createParser(text)) {
      if (parser.nextToken() == null) {
        throw new SegueException("expected JSON, but found nothing");
      }
      Node node = read(parser);
      if (parser.nextToken() != null) {
        throw new SegueException("more text follows the JSON value");
      }
      return node;
    } catch (JsonProcessingException e) {
      throw new SegueException("this is not valid JSON: " + e.getOriginalMessage(), e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A tree on one line. */
  public static String compact(Node node) {
    return text(node, UnaryOperator.identity());
  }

  /** A tree over several indented lines. */
  public static String pretty(Node node) {
    return text(node, JsonGenerator::useDefaultPrettyPrinter);
  }

  private static String text(Node node, UnaryOperator<JsonGenerator> layout) {
    StringWriter text = new StringWriter();
    try (JsonGenerator generator = layout.apply(JSON.createGenerator(text))) {
      write(node, generator);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static Node read(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.START_OBJECT) {
      Map<String, Node> entries = new LinkedHashMap<>();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        parser.nextToken();
        entries.put(key, read(parser));
      }
      return new Node.Entries(entries, Location.NOWHERE);
    }
    if (token == JsonToken.START_ARRAY) {
      List<Node> items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(read(parser));
      }
      return new Node.Items(items, Location.NOWHERE);
    }
    return switch (token) {
      case VALUE_NULL -> Node.scalar(null);
      case VALUE_TRUE, VALUE_FALSE -> Node.scalar(parser.getBooleanValue());
      case VALUE_NUMBER_INT ->
          Node.scalar(
              parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
                  ? parser.getDecimalValue()
                  : parser.getNumberValue());
      case VALUE_NUMBER_FLOAT -> Node.scalar(parser.getDecimalValue());
      default -> Node.scalar(parser.getText());
    };
  }

  private static void write(Node node, JsonGenerator generator) throws IOException {
    if (node instanceof Node.Entries map) {
      generator.writeStartObject();
      for (Map.Entry<String, Node> entry : map.entries().entrySet()) {
        generator.writeFieldName(entry.getKey());
        write(entry.getValue(), generator);
      }
      generator.writeEndObject();
    } else if (node instanceof Node.Items list) {
      generator.writeStartArray();
      for (Node item : list.items()) {
        write(item, generator);
      }
      generator.writeEndArray();
    } else if (node instanceof Node.Attached attached) {
      Object value = attached.value();
      write(
          NodeWriter.write(
              value instanceof Expression.Literal literal
                  ? literal.value()
                  : value instanceof Expression ? value : "(Java)"),
          generator);
    } else if (((Node.Scalar) node).value() instanceof String text) {
      generator.writeString(text);
    } else {
      generator.writeRawValue(String.valueOf(((Node.Scalar) node).value()));
    }
  }
}
