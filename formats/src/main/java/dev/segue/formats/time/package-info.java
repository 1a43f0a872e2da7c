/** Reads times as files spell them: by a pattern, in ISO 8601, or as a count since 1970. */
@NullMarked
package dev.segue.formats.time;

import org.jspecify.annotations.NullMarked;
