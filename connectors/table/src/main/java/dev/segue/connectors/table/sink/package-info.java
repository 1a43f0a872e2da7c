/**
 * Writes a table exactly once. A format implements {@code TableTarget} and {@code OutputTable}, and
 * its definition makes a {@code TableSink}.
 */
@NullMarked
package dev.segue.connectors.table.sink;

import org.jspecify.annotations.NullMarked;
