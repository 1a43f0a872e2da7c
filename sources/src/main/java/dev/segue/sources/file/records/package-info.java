/** Splits of text and Avro files, whose records are found by reading them. */
@NullMarked
package dev.segue.sources.file.records;

import org.jspecify.annotations.NullMarked;
