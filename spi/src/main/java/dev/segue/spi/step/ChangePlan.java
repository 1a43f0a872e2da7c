package dev.segue.spi.step;

import java.io.Serializable;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Whether a step takes and gives change streams.
 *
 * <p>A step with no state that takes its rows {@link Distribution.Anywhere} need say nothing: it
 * <em>keeps</em> changes, if it copies their key. Its operator sees only the puts, and gives at
 * most one row for each, in order, made with {@code Batch.select}, {@code Batch.withColumns} or
 * {@link StreamType#derive}. The engine passes the deletes around it, and deletes the key of a put
 * that gave no row. Any other step is refused an input that it does not say it takes.
 *
 * @param takes how it takes the changes of some inputs. It means nothing for an input of plain rows
 * @param gives null if it gives plain rows, or only keeps its input's changes
 */
public record ChangePlan(Map<Integer, Form> takes, @Nullable Changes gives)
    implements Serializable {
  public static final ChangePlan NONE = new ChangePlan(Map.of(), null);

  /** The form in which a step gets changes. */
  public enum Form {
    /**
     * Every put and delete. A delete may have only its key, so distribute by some or all of that.
     * One from {@code latest} has all its columns.
     */
    UPSERTS,
    /**
     * A delete has the whole row that it takes back, and comes before the put that replaces it, so
     * any column may decide the distribution. A batch gives at most one such pair for a key. The
     * engine keeps the rows for this in a step of its own before this one.
     */
    RETRACTIONS,
    /** As {@link #UPSERTS}, but with {@link dev.segue.spi.vector.Unchanged} values left out. */
    PATCHES
  }
}
