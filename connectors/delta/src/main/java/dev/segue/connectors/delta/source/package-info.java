/** The {@code delta} source. */
@NullMarked
package dev.segue.connectors.delta.source;

import org.jspecify.annotations.NullMarked;
