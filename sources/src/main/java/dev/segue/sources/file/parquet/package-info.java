/** Splits of Parquet files, planned from their footers. */
@NullMarked
package dev.segue.sources.file.parquet;

import org.jspecify.annotations.NullMarked;
