/**
 * Debezium's change events, whatever their encoding, as the puts and deletes of a change stream.
 */
@NullMarked
package dev.segue.formats.debezium;

import org.jspecify.annotations.NullMarked;
