package dev.segue.operators.user;

import dev.segue.api.internal.Encoding;
import dev.segue.api.internal.EngineValues;
import dev.segue.api.internal.ValueReader;
import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.Vector;
import dev.segue.spi.vector.VectorBuilder;
import org.jspecify.annotations.Nullable;

/** Turns a user's objects into the bytes of state, and back. For one thread. */
public final class ObjectCodec<T> {
  private final Encoding<T> encoding;
  private final VectorBuilder builder;
  private final ValueReader reader;

  public ObjectCodec(Encoding<T> encoding) {
    this.encoding = encoding;
    builder = VectorBuilder.of(encoding.type(), 1);
    reader = ValueReader.of(encoding.type(), encoding);
  }

  /** Writes an object so that those which SQL groups together give equal bytes. */
  public void writeKey(@Nullable T value, ByteWriter out) {
    ValueCodec.writeKey(vectorOf(value), 0, out);
  }

  void write(@Nullable T value, ByteWriter out) {
    ValueCodec.write(vectorOf(value), 0, out);
  }

  /** Reads an object, which is null if null was written. */
  @SuppressWarnings("NullAway")
  T read(ByteReader in) {
    ValueCodec.read(in, builder);
    return encoding.javaClass().cast(reader.read(builder.build().value(0)));
  }

  private Vector vectorOf(@Nullable T value) {
    // The user's code may have caught the failure of an earlier value, half of which is left.
    builder.truncate(0);
    builder.appendValue(EngineValues.of(encoding.type(), value));
    return builder.build();
  }
}
