package dev.segue.planner.graph;

import java.io.Serializable;

/**
 * A step that runs inside a task, with no exchange. Tasks carry these, and build their operators
 * from them.
 */
public sealed interface RowStep extends Serializable permits Step, Reshape, Summarise {}
