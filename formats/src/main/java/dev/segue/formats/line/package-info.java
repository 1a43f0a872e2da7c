/** Plain text, with one row for each line. */
@NullMarked
package dev.segue.formats.line;

import org.jspecify.annotations.NullMarked;
