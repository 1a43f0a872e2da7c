package dev.segue.connectors.kafka.source.value;

import dev.segue.connectors.kafka.registry.Framing;
import java.io.IOException;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** Finds a value's schema and hands both to a decoder, or tells what is wrong with the value. */
interface PayloadReader {
  @Nullable String read(Headers headers, byte[] bytes, int start, int length) throws IOException;

  /** A reader of values that all have one schema, and no frame. */
  static <S> PayloadReader bare(S schema, Framing.Payloads<S> payloads) {
    return (headers, bytes, start, length) ->
        Framing.explain(
            payloads.decode(schema, bytes, start, length), headers, bytes, start, length);
  }
}
