package dev.segue.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.segue.formats.text.RandomInput;
import dev.segue.formats.text.ReaderChecks;
import dev.segue.formats.time.TimeFormats;
import dev.segue.spi.error.Limits;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.source.Projection;
import dev.segue.spi.type.StructType;
import java.io.IOException;

/** A Jazzer target for the JSON reader and its inference. Jackson judges what is well formed. */
public final class JsonFuzzer {
  static final StructType SCHEMA =
      TypeParser.parseSchema(
          RandomInput.FLAT_COLUMNS
              + ", tags array<string>, who struct<name: string, at: array<struct<x: double>>>, counts map<int, bigint>");

  private static final JsonFormat FORMAT = new JsonFormat(TimeFormats.DEFAULT, null);
  private static final JsonFactory JACKSON =
      JsonFactory.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  private JsonFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    ReaderChecks.readsOrExplains(FORMAT, SCHEMA, input);
    ReaderChecks.infersOrExplains(FORMAT, input);
    String text = new String(input, UTF_8);
    byte[] valid = text.getBytes(UTF_8);
    String problem =
        new JsonDecoder(Projection.all(StructType.EMPTY), TimeFormats.DEFAULT)
            .decode(valid, 0, valid.length);
    if (isComparable(text)) {
      assertThat(problem == null).as("%s: %s", text, problem).isEqualTo(isOneObject(text));
    }
  }

  /**
   * Leaves out where the two differ on purpose: limits, the byte-order mark, and Jackson's other
   * words for infinity.
   */
  private static boolean isComparable(String text) {
    return text.length() < 2 * Limits.NESTING_LEVELS
        && !text.startsWith("\ufeff")
        && !text.contains("INF")
        && !text.contains("+I");
  }

  private static boolean isOneObject(String text) throws IOException {
    try (JsonParser parser = JACKSON.createParser(text)) {
      return parser.nextToken() == JsonToken.START_OBJECT
          && parser.skipChildren().nextToken() == null;
    } catch (JsonProcessingException malformed) {
      return false;
    }
  }
}
