package dev.segue.spi.source;

import java.util.List;
import java.util.Set;

/**
 * How a source gives a change stream. Its splits mark their rows with {@link
 * dev.segue.spi.vector.RowKinds}, and give a key's changes in order, also from one split to the
 * next. They always read the key's columns. A key change is a delete and then a put. The children
 * before it in a sequence need not know: their rows are puts.
 *
 * @param key the names of the key's columns
 * @param omissible the names of the columns that a put may leave {@link
 *     dev.segue.spi.vector.Unchanged}
 * @param isOneLog whether the changes of different keys are in order too, and every unchanged value
 *     was given before. Only then may a sink look such values up itself, which saves the engine
 *     from keeping them
 */
public record SourceChanges(List<String> key, Set<String> omissible, boolean isOneLog) {}
