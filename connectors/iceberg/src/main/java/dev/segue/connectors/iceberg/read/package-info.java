/** Lists the files of an Iceberg table, with their partition values, statistics and deletes. */
@NullMarked
package dev.segue.connectors.iceberg.read;

import org.jspecify.annotations.NullMarked;
