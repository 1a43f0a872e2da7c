/** Functions that read and write JSON text. */
@NullMarked
package dev.segue.expressions.function.json;

import org.jspecify.annotations.NullMarked;
