package dev.segue.checkpoint.record;

import dev.segue.spi.bytes.ByteReader;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.NodeWriter;
import dev.segue.spi.type.DataType;
import dev.segue.spi.vector.ValueCodec;
import dev.segue.spi.vector.VectorBuilder;
import dev.segue.spi.vector.Vectors;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A variable's value.
 *
 * @param bytes the value in Base64, exactly
 * @param value the same, for people
 */
public record StoredValue(DataType type, String bytes, @Nullable Node value) {
  public static StoredValue of(Expression.Literal literal) {
    ByteWriter bytes = new ByteWriter(16);
    ValueCodec.write(Vectors.constant(literal.type(), literal.value(), 1), 0, bytes);
    return new StoredValue(
        literal.type(),
        Base64.getEncoder().encodeToString(bytes.toByteArray()),
        literal.value() == null ? null : NodeWriter.write(literal.value()));
  }

  public static Map<String, StoredValue> ofAll(Map<String, Expression.Literal> literals) {
    Map<String, StoredValue> stored = new LinkedHashMap<>();
    literals.forEach((name, literal) -> stored.put(name, of(literal)));
    return stored;
  }

  public static Map<String, Expression.Literal> literals(Map<String, StoredValue> stored) {
    Map<String, Expression.Literal> literals = new LinkedHashMap<>();
    stored.forEach((name, value) -> literals.put(name, value.literal()));
    return literals;
  }

  public Expression.Literal literal() {
    VectorBuilder builder = VectorBuilder.of(type, 1);
    ValueCodec.read(new ByteReader(Base64.getDecoder().decode(bytes)), builder);
    return new Expression.Literal(type, builder.build().value(0));
  }

  public Node shown() {
    return value == null ? Node.scalar(null) : value;
  }
}
