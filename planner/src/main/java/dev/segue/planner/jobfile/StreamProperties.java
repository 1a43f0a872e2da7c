package dev.segue.planner.jobfile;

import dev.segue.spi.option.Node;
import dev.segue.spi.option.Property;
import org.jspecify.annotations.Nullable;

/** The keys that may stand beside a stream's source, {@code union} or {@code followedBy}. */
public record StreamProperties(
    @Property("Its identity in the checkpoint. Unnamed streams are known by position.")
        @Nullable String name,
    @Property("Steps for this stream alone.") @Nullable Node steps,
    @Property(
            value =
                "On a child that is not the last: variables, each an aggregate over all the child's rows.",
            orElse = "{}")
        Node.Entries export,
    @Property(
            value = "On `union` and `followedBy`: a column that a child lacks is null.",
            orElse = "false")
        boolean allowMissingColumns) {}
