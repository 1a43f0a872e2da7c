/** Byte buffers, and a hash table keyed by bytes. */
@NullMarked
package dev.segue.spi.bytes;

import org.jspecify.annotations.NullMarked;
