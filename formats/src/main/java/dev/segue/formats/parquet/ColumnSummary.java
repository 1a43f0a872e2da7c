package dev.segue.formats.parquet;

import dev.segue.spi.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a footer says of one stored column in the whole file.
 *
 * @param path its name, after those of the structs around it
 * @param nulls counts the rows in which it, or a struct around it, is null
 * @param least as {@code Vector.value} gives it; null, like the greatest, if that is not known
 */
public record ColumnSummary(
    List<String> path,
    int id,
    DataType type,
    long bytes,
    long nulls,
    @Nullable Object least,
    @Nullable Object greatest) {}
