package dev.segue.api;

/**
 * A column of a {@link StructType}.
 *
 * @param name its name
 * @param dataType its type
 * @param nullable not enforced: as in Spark's streams, any column may hold null
 * @param metadata not kept
 */
public record StructField(String name, DataType dataType, boolean nullable, Metadata metadata) {}
