/** Trees of properties, as job files and checkpoints hold them, and their mapping to records. */
@NullMarked
package dev.segue.spi.option;

import org.jspecify.annotations.NullMarked;
