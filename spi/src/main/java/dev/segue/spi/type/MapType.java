package dev.segue.spi.type;

/** Values by key, in the order of their entries. Keys are never null. */
public record MapType(DataType key, DataType value) implements DataType {
  @Override
  public String toString() {
    return "map<" + key + "," + value + ">";
  }
}
