package dev.segue.spi.step;

import dev.segue.spi.expression.Expression;
import dev.segue.spi.type.StructType;
import java.io.Serializable;
import java.util.List;
import java.util.Set;

/**
 * What makes a stream a change stream: each row puts its key's new value or deletes the key, as
 * {@link dev.segue.spi.vector.Batch#isDelete} tells. A batch may change a key several times, or
 * delete one that is not there. A key's changes are in read order, which splits, stages and
 * exchanges keep.
 *
 * @param key its columns; none for a table of one row
 * @param omissible the columns that a put may leave {@link dev.segue.spi.vector.Unchanged}. A step
 *     gets none of those that it reads
 * @param implied the columns whose values follow from the key, so that a delete has them too
 */
public record Changes(
    List<Integer> key, Set<Integer> omissible, Set<Integer> implied, Producer producer)
    implements Serializable {
  /** What gives the changes, as far as that matters to what takes them. */
  public enum Producer {
    /** One log, in which the changes of all keys are in order. */
    LOG,
    /** Anything that keeps only each key's changes in order. */
    KEYS,
    /** A step that changes a key at most once in a batch. */
    ONCE,
    /**
     * An aggregate of plain rows in update mode. What takes no changes gets its puts as plain rows.
     */
    VERSIONS
  }

  public Changes {
    key = List.copyOf(key);
    omissible = Set.copyOf(omissible);
    implied = Set.copyOf(implied);
  }

  /** Changes whose deletes have only their key. */
  public Changes(List<Integer> key, Set<Integer> omissible, Producer producer) {
    this(key, omissible, Set.of(), producer);
  }

  /** Whether a batch has at most one change of each key. */
  public boolean isCompact() {
    return producer == Producer.ONCE || producer == Producer.VERSIONS;
  }

  /** Changes with whole rows. */
  public static Changes keyedBy(List<Integer> key) {
    return new Changes(key, Set.of(), Producer.KEYS);
  }

  /** The key, for a {@link Distribution.ByKey} or a {@link Lineage}'s reads. */
  public List<Expression> keyIn(StructType columns) {
    return key.stream()
        .<Expression>map(column -> new Expression.ColumnReference(columns.name(column)))
        .toList();
  }
}
