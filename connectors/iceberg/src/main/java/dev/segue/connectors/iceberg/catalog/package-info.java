/** Finds a table in a folder or a catalog, and lets Iceberg's library use Segue's storage. */
@NullMarked
package dev.segue.connectors.iceberg.catalog;

import org.jspecify.annotations.NullMarked;
