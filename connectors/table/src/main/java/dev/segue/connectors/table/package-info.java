/** The columns and data files of a table, in any format. */
@NullMarked
package dev.segue.connectors.table;

import org.jspecify.annotations.NullMarked;
