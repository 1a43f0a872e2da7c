/**
 * Reads a table: a snapshot, and then the appends of later commits. A format implements {@code
 * Table}, and extends {@code TableSourceDefinition}.
 */
@NullMarked
package dev.segue.connectors.table.source;

import org.jspecify.annotations.NullMarked;
