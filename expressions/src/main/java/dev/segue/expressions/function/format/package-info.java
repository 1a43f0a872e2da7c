/** Functions that read and write one value of CSV or Avro. */
@NullMarked
package dev.segue.expressions.function.format;

import org.jspecify.annotations.NullMarked;
