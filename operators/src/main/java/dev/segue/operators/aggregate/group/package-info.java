/** What an aggregate's properties say about its groups: their keys, values and results. */
@NullMarked
package dev.segue.operators.aggregate.group;

import org.jspecify.annotations.NullMarked;
