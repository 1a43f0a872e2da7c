/** Recognises compressed text files, and expands them. */
@NullMarked
package dev.segue.formats.compression;

import org.jspecify.annotations.NullMarked;
