/**
 * Names that differ from the API's only in letter case, and so cannot share its folder on every
 * disk.
 */
@NullMarked
package dev.segue.api.sql;

import org.jspecify.annotations.NullMarked;
