/**
 * What each entry of the log holds. These records are the checkpoint format: change them only with
 * a migration.
 */
@NullMarked
package dev.segue.checkpoint.record;

import org.jspecify.annotations.NullMarked;
