/**
 * The {@code postgres} source: a table's rows, followed by its changes from logical replication.
 */
@NullMarked
package dev.segue.connectors.jdbc.replication;

import org.jspecify.annotations.NullMarked;
