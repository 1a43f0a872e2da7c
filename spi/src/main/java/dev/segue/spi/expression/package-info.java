/** The syntax of expressions and schemas: the tree, and its text. */
@NullMarked
package dev.segue.spi.expression;

import org.jspecify.annotations.NullMarked;
