/** How a function is defined. The subpackages hold the built-in ones, by subject. */
@NullMarked
package dev.segue.expressions.function;

import org.jspecify.annotations.NullMarked;
