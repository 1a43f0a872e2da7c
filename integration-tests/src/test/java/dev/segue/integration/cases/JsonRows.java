package dev.segue.integration.cases;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Reads JSON into a form in which equal values are equal: a missing key is null, fractions have
 * nine digits, and instants have one spelling.
 */
final class JsonRows {
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private static final JsonNodeFactory NODES = JSON.getNodeFactory();
  private static final MathContext NINE_DIGITS = new MathContext(9, RoundingMode.HALF_EVEN);
  private static final Pattern INSTANT =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d)(?:(\\.\\d*[1-9])0*|\\.0+)?Z");

  private JsonRows() {}

  static JsonNode value(String text) throws IOException {
    return canonical(JSON.readTree(text));
  }

  /** The value at a path such as {@code a.0.b}, or the missing node. */
  static JsonNode field(String text, String path) throws IOException {
    return canonical(JSON.readTree(text).at("/" + path.replace('.', '/')));
  }

  static List<JsonNode> lines(String text) throws IOException {
    List<JsonNode> rows = new ArrayList<>();
    for (String line : text.split("\n")) {
      if (!line.isBlank()) {
        rows.add(value(line));
      }
    }
    return rows;
  }

  /** The rows of one list that are left when each row of another has cancelled one. */
  static List<JsonNode> minus(List<JsonNode> rows, List<JsonNode> others) {
    Map<JsonNode, Integer> counts = new HashMap<>();
    others.forEach(row -> counts.merge(row, 1, Integer::sum));
    List<JsonNode> left = new ArrayList<>();
    for (JsonNode row : rows) {
      if (counts.merge(row, -1, Integer::sum) < 0) {
        left.add(row);
      }
    }
    return left;
  }

  private static JsonNode canonical(JsonNode value) {
    if (value.isObject()) {
      ObjectNode object = NODES.objectNode();
      for (Map.Entry<String, JsonNode> field : value.properties()) {
        if (!field.getValue().isNull()) {
          object.set(field.getKey(), canonical(field.getValue()));
        }
      }
      return object;
    } else if (value.isArray()) {
      ArrayNode array = NODES.arrayNode();
      value.forEach(element -> array.add(canonical(element)));
      return array;
    } else if (value.isIntegralNumber()) {
      return NODES.numberNode(value.bigIntegerValue());
    } else if (value.isNumber() && Double.isFinite(value.doubleValue())) {
      BigDecimal exact = new BigDecimal(value.doubleValue());
      BigDecimal number =
          exact.scale() <= 0 ? exact : exact.round(NINE_DIGITS).stripTrailingZeros();
      return number.scale() <= 0
          ? NODES.numberNode(number.toBigInteger())
          : NODES.numberNode(number.doubleValue());
    } else if (value.isTextual() && INSTANT.matcher(value.textValue()).matches()) {
      return NODES.textNode(INSTANT.matcher(value.textValue()).replaceFirst("$1$2Z"));
    }
    return value;
  }
}
