/** Finds the earliest event time in the files that wait, which holds the watermark. */
@NullMarked
package dev.segue.sources.file.hold;

import org.jspecify.annotations.NullMarked;
