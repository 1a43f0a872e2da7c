/** Rows that a program holds, as a source. */
@NullMarked
package dev.segue.sources.rows;

import org.jspecify.annotations.NullMarked;
