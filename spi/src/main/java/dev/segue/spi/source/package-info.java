/** The contract of sources: how one is found, checked and read, and what it knows of its data. */
@NullMarked
package dev.segue.spi.source;

import org.jspecify.annotations.NullMarked;
