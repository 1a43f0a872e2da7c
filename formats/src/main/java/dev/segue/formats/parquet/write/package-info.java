/** Encodes vectors as the pages of Parquet files. */
@NullMarked
package dev.segue.formats.parquet.write;

import org.jspecify.annotations.NullMarked;
