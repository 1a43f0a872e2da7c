/**
 * Iceberg tables as a source and a sink. Iceberg's library handles metadata and commits, and is not
 * loaded until a job names a table.
 */
@NullMarked
package dev.segue.connectors.iceberg;

import org.jspecify.annotations.NullMarked;
