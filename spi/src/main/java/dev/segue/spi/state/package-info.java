/** A stateful step's tables: their schemas, and how an operator reads and writes them. */
@NullMarked
package dev.segue.spi.state;

import org.jspecify.annotations.NullMarked;
