/** Reads the text of a query into a tree, and keeps each part's place for errors. */
@NullMarked
package dev.segue.planner.sql.syntax;

import org.jspecify.annotations.NullMarked;
