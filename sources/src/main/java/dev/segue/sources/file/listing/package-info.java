/** Finds the files that a path stands for, and identifies each version of one. */
@NullMarked
package dev.segue.sources.file.listing;

import org.jspecify.annotations.NullMarked;
