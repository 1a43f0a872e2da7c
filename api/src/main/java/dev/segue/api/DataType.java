package dev.segue.api;

import java.io.Serializable;

/** A type, under Spark's name. Take one from {@link DataTypes}, or build a {@link StructType}. */
public sealed interface DataType extends Serializable permits StructType, DataTypes.Spelled {
  /** It in DDL, such as {@code array<string>}. */
  String simpleString();
}
