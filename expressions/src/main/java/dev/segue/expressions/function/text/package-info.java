/** Functions of text and bytes, and pattern matching. */
@NullMarked
package dev.segue.expressions.function.text;

import org.jspecify.annotations.NullMarked;
