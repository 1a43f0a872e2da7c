/** Commits files to an Iceberg table, deletes rows by key, and keeps the table small. */
@NullMarked
package dev.segue.connectors.iceberg.write;

import org.jspecify.annotations.NullMarked;
