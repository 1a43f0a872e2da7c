/** What the formats share to cut files into splits and read them. */
@NullMarked
package dev.segue.sources.file.split;

import org.jspecify.annotations.NullMarked;
