/** A plan: a graph of nodes from sources to sinks, and what can be read off it. */
@NullMarked
package dev.segue.planner.graph;

import org.jspecify.annotations.NullMarked;
