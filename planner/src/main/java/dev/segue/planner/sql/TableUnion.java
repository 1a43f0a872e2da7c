package dev.segue.planner.sql;

import dev.segue.spi.option.Node;
import java.util.List;

/**
 * The source of a static table that is {@code union all} of others, as a job file would write
 * those.
 */
public record TableUnion(List<Node> members) {}
