/** Connections, names and errors, which the sources and the sink share. */
@NullMarked
package dev.segue.connectors.jdbc.client;

import org.jspecify.annotations.NullMarked;
