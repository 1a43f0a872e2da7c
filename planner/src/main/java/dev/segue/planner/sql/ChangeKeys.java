package dev.segue.planner.sql;

import dev.segue.planner.sql.syntax.Located;
import dev.segue.planner.sql.syntax.Statement;
import dev.segue.spi.expression.Expression;
import dev.segue.spi.step.Changes;
import dev.segue.spi.step.StreamType;
import java.util.ArrayList;
import java.util.List;

/** Keeps the key of a change stream through a select list that leaves it out. */
final class ChangeKeys {
  /** The column of a limited rank. With ties, {@code top} adds a position after it. */
  static final String RANK = "_rank";

  private static final String POSITION = "rank_position";
  private static final String CARRIED = "_key$";

  private ChangeKeys() {}

  /** Whether a subquery has a column only to carry its key, so that its reader cannot name it. */
  static boolean isCarried(String column) {
    return column.startsWith(CARRIED);
  }

  /**
   * The items to add to a select list. A result gets no column that it did not ask for, except a
   * position that it could not name.
   */
  static List<Located> missingFrom(
      List<SelectList.Output> outputs,
      StreamType rows,
      SelectBlock.Role role,
      Statement statement,
      int at) {
    Changes changes = rows.changes();
    List<Located> missing = new ArrayList<>();
    for (int column : changes == null ? List.<Integer>of() : changes.key()) {
      String name = rows.schema().name(column);
      Expression key = new Expression.ColumnReference(name);
      if (outputs.stream().anyMatch(output -> output.value().value().equals(key))) {
        continue;
      }
      if (role == SelectBlock.Role.SUBQUERY) {
        missing.add(new Located(Steps.named(key, isCarried(name) ? name : CARRIED + name), at));
      } else if (name.endsWith(POSITION)) {
        missing.add(new Located(Steps.named(key, POSITION), at));
      } else if (name.endsWith(RANK)) {
        throw statement.error(
            at,
            "the result is a change stream, whose rows are known by their partition and their rank. Add the rank to the select list.");
      }
    }
    return missing;
  }
}
