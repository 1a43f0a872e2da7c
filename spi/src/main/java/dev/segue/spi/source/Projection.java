package dev.segue.spi.source;

import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.io.Serializable;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The columns to read. Every batch has a vector for each field of the schema.
 *
 * @param used the fields that the plan reads; a {@code NullVector} may stand in for the others
 * @param positions whether each batch's origin must give its rows' positions
 */
public record Projection(StructType schema, Set<Integer> used, boolean positions)
    implements Serializable {
  /** Every column, without positions. */
  public static Projection all(StructType schema) {
    return new Projection(
        schema,
        IntStream.range(0, schema.size()).boxed().collect(Collectors.toUnmodifiableSet()),
        false);
  }

  public boolean uses(int field) {
    return used.contains(field);
  }

  /** The schema with the type {@code void} for each field that is not used. */
  public StructType voidingUnused() {
    return new StructType(
        IntStream.range(0, schema.size())
            .mapToObj(
                field ->
                    new Field(
                        schema.name(field), uses(field) ? schema.type(field) : Primitive.VOID))
            .toList());
  }

  /** Every column, with each row's position. */
  public Projection whole() {
    return all(schema).withPositions();
  }

  /** The same columns, with each row's position. */
  public Projection withPositions() {
    return new Projection(schema, used, true);
  }
}
