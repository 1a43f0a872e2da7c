package dev.segue.spi.expression;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.StructType;

/** Any text is refused with a message, or else gives a schema whose DDL parses back to it. */
public final class SchemaFuzzer {
  private SchemaFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) {
    StructType schema;
    try {
      schema = TypeParser.parseSchema(new String(input, UTF_8));
    } catch (SegueException refused) {
      return;
    }
    assertThat(TypeParser.parseSchema(schema.toDdl())).isEqualTo(schema);
  }
}
