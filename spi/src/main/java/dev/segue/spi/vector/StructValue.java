package dev.segue.spi.vector;

import dev.segue.spi.type.StructType;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One struct as an object. */
public record StructValue(StructType type, List<@Nullable Object> values) implements Serializable {}
