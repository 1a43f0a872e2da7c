package dev.segue.spi.type;

/** A list of values of one type. */
public record ArrayType(DataType element) implements DataType {
  @Override
  public String toString() {
    return "array<" + element + ">";
  }
}
