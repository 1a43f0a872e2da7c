/** The {@code delta} sink. */
@NullMarked
package dev.segue.connectors.delta.sink;

import org.jspecify.annotations.NullMarked;
