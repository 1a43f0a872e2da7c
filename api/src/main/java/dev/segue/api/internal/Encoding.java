package dev.segue.api.internal;

import dev.segue.api.Encoder;
import dev.segue.api.Row;
import dev.segue.api.Tuple2;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.StructType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link Encoder} is to the engine.
 *
 * @param type the type of one whole value
 * @param parts the encodings of a tuple's values, which its class does not tell
 */
public record Encoding<T>(Class<T> javaClass, DataType type, List<Encoding<?>> parts)
    implements Encoder<T> {
  /** Rows that are only read, with whatever columns their stream has. */
  public static final Encoding<Row> ROWS = new Encoding<>(Row.class, StructType.EMPTY, List.of());

  public static <T> Encoding<T> of(Class<T> javaClass) {
    return new Encoding<>(javaClass, JavaTypes.typeOf(javaClass), List.of());
  }

  public static <T> Encoding<T> of(Encoder<T> encoder) {
    if (encoder instanceof Encoding<T> encoding) {
      return encoding;
    }
    throw new IllegalArgumentException(
        "an encoder must come from `Encoders`, but this is " + encoder);
  }

  /**
   * Records that are only read. Their components may have classes, such as Object, that give no
   * type.
   */
  public static <T extends Record> Encoding<T> reading(Class<T> record) {
    return new Encoding<>(record, StructType.EMPTY, List.of());
  }

  @SuppressWarnings("unchecked")
  public static <A, B> Encoding<Tuple2<A, B>> pair(Encoding<A> first, Encoding<B> second) {
    return new Encoding<>(
        (Class<Tuple2<A, B>>) (Class<?>) Tuple2.class,
        StructType.of(new Field("_1", first.type), new Field("_2", second.type)),
        List.of(first, second));
  }

  /** The columns of a stream of these values. */
  public StructType columns() {
    return type instanceof StructType struct ? struct : StructType.of(new Field("value", type));
  }

  /** A value as what stands for a row of those columns. */
  public @Nullable Object asRow(@Nullable Object value) {
    return type instanceof StructType ? value : Row.of(new Object[] {value});
  }

  @Override
  public dev.segue.api.StructType schema() {
    return dev.segue.api.StructType.fromDDL(columns().toDdl());
  }
}
