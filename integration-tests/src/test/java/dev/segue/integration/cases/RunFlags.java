package dev.segue.integration.cases;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Flags that every {@code segue run} of a case gets, in place of its own with those names. */
record RunFlags(Map<String, String> values) {
  static final RunFlags NONE = new RunFlags(Map.of());

  List<String> applyTo(List<String> words) {
    List<String> changed = new ArrayList<>(words);
    if (words.indexOf("run") == 0) {
      values.forEach(
          (flag, value) -> {
            int at = changed.indexOf(flag);
            if (at < 0) {
              changed.addAll(1, List.of(flag, value));
            } else {
              changed.set(at + 1, value);
            }
          });
    }
    return changed;
  }

  @Override
  public String toString() {
    return values.isEmpty() ? "" : " " + new TreeMap<>(values);
  }
}
