/** Remembers in the checkpoint which files were read, and how far. */
@NullMarked
package dev.segue.sources.file.tracking;

import org.jspecify.annotations.NullMarked;
