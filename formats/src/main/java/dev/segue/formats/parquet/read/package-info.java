/** Decodes the pages of Parquet files into vectors. */
@NullMarked
package dev.segue.formats.parquet.read;

import org.jspecify.annotations.NullMarked;
