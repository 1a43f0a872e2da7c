/**
 * The steps that give change streams, end them, and bring them into the form that a step or a sink
 * takes.
 */
@NullMarked
package dev.segue.operators.changes;

import org.jspecify.annotations.NullMarked;
