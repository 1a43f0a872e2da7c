package dev.segue.planner.graph;

import dev.segue.job.Output;
import dev.segue.planner.binding.Rewritten;
import dev.segue.planner.binding.Scope;
import dev.segue.planner.context.ConfiguredSource;
import dev.segue.spi.error.Location;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.source.SourceDefinition;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.type.DataType;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a node of the plan does. */
public sealed interface Operation
    permits Operation.Scan,
        Operation.TableScan,
        Operation.Union,
        Operation.Sequence,
        Operation.Named,
        Operation.Apply,
        Operation.BodyInput,
        Operation.Loop,
        Operation.Choice,
        Operation.Write,
        Reshape,
        Summarise {
  <R> R accept(Visitor<R> visitor, PlanNode node) throws IOException;

  /** Has a method for each operation. */
  interface Visitor<R> {
    R scan(Scan scan, PlanNode node) throws IOException;

    R tableScan(TableScan scan, PlanNode node) throws IOException;

    R union(PlanNode node) throws IOException;

    R sequence(Sequence sequence, PlanNode node) throws IOException;

    R apply(Step step, PlanNode node) throws IOException;

    R rowStep(RowStep step, PlanNode node) throws IOException;

    R bodyInput(PlanNode node) throws IOException;

    R loop(Loop loop, PlanNode node) throws IOException;

    R choice(Choice choice, PlanNode node) throws IOException;

    /** For the operations that give their input's rows as they are. */
    R identity(PlanNode node) throws IOException;
  }

  /**
   * Reads a source.
   *
   * @param name what the checkpoint knows it by
   * @param fingerprint tells whether its options have changed
   * @param projection its columns followed by its metadata columns, and which of them are read
   */
  record Scan(
      String name,
      SourceDefinition<?> definition,
      Rewritten options,
      SourceColumns columns,
      String fingerprint,
      Projection projection)
      implements Operation {
    /** How messages name a source. */
    public static String label(String name, String kind) {
      return name.equals("#1") ? kind : kind + " `" + name + "`";
    }

    public String label() {
      return label(name, definition.name());
    }

    /** Its columns, followed by its metadata columns. */
    public StructType all() {
      return projection.schema();
    }

    public Scan withProjection(Projection read) {
      return new Scan(name, definition, options, columns, fingerprint, read);
    }

    @Override
    public <R> R accept(Visitor<R> visitor, PlanNode node) throws IOException {
      return visitor.scan(this, node);
    }
  }

  /** Reads all that a source holds now, for a static table. */
  record TableScan(ConfiguredSource<?> source, Rewritten options, SourceColumns columns)
      implements Operation {
    @Override
    public <R> R accept(Visitor<R> visitor, PlanNode node) throws IOException {
      return visitor.tableScan(this, node);
    }
  }

  /** Gives the rows of all its inputs, which have the same columns. */
  record Union() implements Operation {
    @Override
    public <R> R accept(Visitor<R> visitor, PlanNode node) throws IOException {
      return visitor.union(node);
    }
  }

  /**
   * Gives the rows of its inputs in turn. Every source is in one sequence, perhaps as its only
   * child.
   *
   * @param index its place among the plan's sequences
   * @param children one for each input
   * @param columns what its children meet in; null for a stream that never had a sibling
   */
  record Sequence(int index, List<Child> children, @Nullable StructType columns)
      implements Operation {
    @Override
    public <R> R accept(Visitor<R> visitor, PlanNode node) throws IOException {
      return visitor.sequence(this, node);
    }
  }

  /**
   * A sequence's child.
   *
   * @param columns its own, before they meet its siblings'
   * @param ownSteps how many steps were written for it
   */
  record Child(String name, StructType columns, int ownSteps, @Nullable Summarise export) {}

  /**
   * Ends a stream or a table that the job refers to by name.
   *
   * @param refreshEvery the age at which a table is read again
   */
  record Named(String name, @Nullable Duration refreshEvery) implements Operation {
    @Override
    public <R> R accept(Visitor<R> visitor, PlanNode node) throws IOException {
      return visitor.identity(node);
    }
  }

  /**
   * Applies a step that a definition gives.
   *
   * @param scope the variables that it may refer to
   * @param owner the stream or output that it stands in, by which the checkpoint knows it
   */
  record Apply(Step step, Lineage lineage, Scope scope, String owner) implements Operation {
    public Apply withStep(Step replaced) {
      return new Apply(replaced, lineage, scope, owner);
    }

    @Override
    public <R> R accept(Visitor<R> visitor, PlanNode node) throws IOException {
      return visitor.apply(step, node);
    }
  }

  /** Where the body of a {@link Loop} or a {@link Choice} starts. That node decides its rows. */
  record BodyInput() implements Operation {
    @Override
    public <R> R accept(Visitor<R> visitor, PlanNode node) throws IOException {
      return visitor.bodyInput(node);
    }
  }

  /**
   * Runs the nodes between a {@link BodyInput} and itself again and again.
   *
   * @param properties all but the body, the update and the condition
   * @param types those of its own variables
   */
  record Loop(
      NodeId bodyInput,
      Rewritten properties,
      Map<String, DataType> types,
      Summarise update,
      @Nullable Expression condition,
      boolean feedback)
      implements Operation {
    @Override
    public <R> R accept(Visitor<R> visitor, PlanNode node) throws IOException {
      return visitor.loop(this, node);
    }
  }

  /**
   * Gives its first input if a condition on variables holds, and else its second. Both start at one
   * {@link BodyInput}.
   */
  record Choice(NodeId bodyInput, Expression condition, Location location) implements Operation {
    @Override
    public <R> R accept(Visitor<R> visitor, PlanNode node) throws IOException {
      return visitor.choice(this, node);
    }
  }

  /**
   * Writes its input to a sink.
   *
   * @param id what the checkpoint knows the output by
   */
  record Write(String id, Output output) implements Operation {
    @Override
    public <R> R accept(Visitor<R> visitor, PlanNode node) throws IOException {
      return visitor.identity(node);
    }
  }
}
