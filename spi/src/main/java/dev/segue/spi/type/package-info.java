/** Column types, with Spark SQL's names. Every column may hold nulls. */
@NullMarked
package dev.segue.spi.type;

import org.jspecify.annotations.NullMarked;
