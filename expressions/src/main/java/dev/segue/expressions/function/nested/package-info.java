/** Functions of arrays, maps and structs. */
@NullMarked
package dev.segue.expressions.function.nested;

import org.jspecify.annotations.NullMarked;
