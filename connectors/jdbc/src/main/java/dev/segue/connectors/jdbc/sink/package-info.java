/** The {@code jdbc} sink: appends or upserts, with one transaction a batch. */
@NullMarked
package dev.segue.connectors.jdbc.sink;

import org.jspecify.annotations.NullMarked;
