package dev.segue.api.internal;

import dev.segue.spi.type.StructType;
import java.io.Serializable;
import java.util.List;

/**
 * The rows that a processor's keys start from.
 *
 * @param columns those of the values, and last the key
 * @param batches as {@link dev.segue.spi.vector.BatchCodec} writes them
 */
public record InitialState<S>(Encoding<S> values, StructType columns, List<byte[]> batches)
    implements Serializable {}
