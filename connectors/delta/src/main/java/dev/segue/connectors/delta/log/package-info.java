/** A table's transaction log, which Delta Kernel reads and writes through Segue's storage. */
@NullMarked
package dev.segue.connectors.delta.log;

import org.jspecify.annotations.NullMarked;
