/** The contract of sinks: how an output's rows are staged and committed. */
@NullMarked
package dev.segue.spi.sink;

import org.jspecify.annotations.NullMarked;
