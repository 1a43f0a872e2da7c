package dev.segue.planner.graph;

import java.io.Serializable;

/**
 * What a task does to rows where they are. Tasks carry these, and build their operators from them.
 */
public sealed interface RowStep extends Serializable permits Step, Reshape, Summarise {}
