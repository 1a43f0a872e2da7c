/** The {@code jdbc} source: a table or a query, read in ranges of a key. */
@NullMarked
package dev.segue.connectors.jdbc.source;

import org.jspecify.annotations.NullMarked;
