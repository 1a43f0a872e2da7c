package dev.segue.execution.inspect;

import dev.segue.checkpoint.record.Overview;
import dev.segue.checkpoint.record.StateRecord;
import dev.segue.spi.state.KeyValueStore;
import dev.segue.spi.state.TableView;
import dev.segue.spi.text.Timestamps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a stateful step holds, for people.
 *
 * @param waitsFor what the rows are, and what releases them; null if there are none
 */
record Holdings(long rows, @Nullable String waitsFor) {
  static Holdings of(StateRecord step, Map<String, Overview.Held> tables) {
    long rows = 0;
    List<String> sentences = new ArrayList<>();
    for (StateRecord.Table table : step.tables()) {
      TableView view = viewOf(table);
      Overview.Held held =
          tables.getOrDefault(table.folder(), new Overview.Held(table.version().rows(), null));
      if (view.form() != TableView.Form.INTERNAL
          && view.form() != TableView.Form.RESULTS
          && held.rows() > 0) {
        rows += held.rows();
        sentences.add(sentence(view, held));
      }
    }
    if (step.wakeAt() != null) {
      sentences.add("A timer is due when the clock reaches " + Timestamps.formatIso(step.wakeAt()));
    }
    return new Holdings(rows, sentences.isEmpty() ? null : String.join(". ", sentences));
  }

  static TableView viewOf(StateRecord.Table table) {
    return table.schema() == null ? TableView.ENTRIES : table.schema().view();
  }

  private static String sentence(TableView view, Overview.Held held) {
    boolean isOne = held.rows() == 1;
    String what = held.rows() + " " + (isOne ? view.one() : view.many());
    Long expiry = held.nextExpiry();
    if (expiry == null) {
      return what;
    }
    return what
        + (isOne ? "; it " : "; the first ")
        + view.expiry()
        + (expiry == KeyValueStore.FINISH
            ? " at `--finish`"
            : " when the watermark reaches " + Timestamps.formatIso(expiry));
  }
}
