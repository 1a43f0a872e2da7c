package dev.segue.operators.changes;

import dev.segue.expressions.ExpressionCompiler;
import dev.segue.operators.ordering.FinalRows;
import dev.segue.operators.ordering.PartitionKeys;
import dev.segue.operators.ordering.SortOrder;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.option.ColumnName;
import dev.segue.spi.option.Property;
import dev.segue.spi.state.StateLayout;
import dev.segue.spi.state.StateTable;
import dev.segue.spi.state.TableView;
import dev.segue.spi.step.Changes;
import dev.segue.spi.step.Distribution;
import dev.segue.spi.step.Lineage;
import dev.segue.spi.step.StatePlan;
import dev.segue.spi.step.StepContext;
import dev.segue.spi.step.StepDefinition;
import dev.segue.spi.step.StepPlan;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * {@code latest}. It gives every row that is its key's greatest so far, so an as-of join sees each
 * version.
 */
public final class LatestStep extends StepDefinition<LatestStep.Properties> {
  public record Properties(
      @Property(
              value = "The columns that identify a row.",
              shape = Property.Shape.SHORTHAND,
              fixed = true)
          List<ColumnName> keys,
      @Property(
              value =
                  "Expressions that say which row is the newer: the greater. Of equals, it is the last read.",
              orElse = "[]",
              fixed = true)
          List<Expression> orderBy,
      @Property("A row that meets this condition deletes its key.") @Nullable Expression deleteWhen,
      @Property(value = StatePlan.NAME_MEANING, fixed = true) @Nullable String name) {
    public Properties {
      if (keys.isEmpty()) {
        throw new SegueException("`keys` needs at least one column");
      }
    }
  }

  public LatestStep() {
    super(
        "latest",
        Properties.class,
        "Makes a change stream of rows, in which each key has its newest.");
  }

  @Override
  public StepPlan plan(Properties properties, StepContext context) {
    FinalRows.require(context.input(), context);
    StructType schema = context.input().schema();
    ExpressionCompiler compiler = ExpressionCompiler.over(context);
    Changes changes =
        Changes.keyedBy(
            properties.keys().stream().map(key -> schema.indexOf(key.name())).distinct().toList());
    PartitionKeys.typeOf(changes.keyIn(schema), compiler);
    Marking marking =
        new Marking(
            properties.deleteWhen() == null
                ? null
                : compiler.compileCondition(properties.deleteWhen()));
    List<Expression> reads = new ArrayList<>(changes.keyIn(schema));
    reads.addAll(properties.orderBy());
    if (properties.deleteWhen() != null) {
      reads.add(properties.deleteWhen());
    }
    Lineage lineage = Lineage.unchanged(schema, reads);
    if (properties.orderBy().isEmpty()) {
      // The last row read wins wherever the changes are applied, so there is nothing to remember.
      return StepPlan.of(lineage, () -> marking).givingChanges(changes);
    }
    Versions versions = new Versions(changes.key(), new SortOrder(properties.orderBy(), compiler));
    StructType key = schema.select(changes.key());
    StateLayout layout =
        new StateLayout(
            "keys "
                + key.names().toString().toLowerCase(Locale.ROOT)
                + " ordered by "
                + versions.order().layout());
    return StepPlan.of(lineage, versions::newOperator)
        .distributed(new Distribution.KeysOnly(outbox -> versions.newCombiner(marking, outbox)))
        .keeping(
            StatePlan.of(
                properties.name(),
                layout,
                new StateTable(
                        Versions.TABLE, key, StructType.of(new Field("version", Primitive.BINARY)))
                    .shownAs(
                        TableView.of(
                            TableView.Form.KEYS,
                            "key's version is kept",
                            "keys' versions are kept",
                            "expires"))))
        .givingChanges(changes);
  }
}
