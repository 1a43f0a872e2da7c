package dev.segue.formats;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The fields that were met outside the schema, each named once, up to a limit. */
public final class UnknownFields {
  private static final int MOST_NAMED = 1000;
  private static final int LONGEST_NAME = 200;

  private final Set<String> named = new HashSet<>();
  private final List<String> waiting = new ArrayList<>();

  public void add(String path) {
    String name = path.length() > LONGEST_NAME ? path.substring(0, LONGEST_NAME) + "..." : path;
    if (named.size() < MOST_NAMED && named.add(name.toLowerCase(Locale.ROOT))) {
      waiting.add(name);
    }
  }

  /** The fields that no earlier call has given. */
  public List<String> take() {
    if (waiting.isEmpty()) {
      return List.of();
    }
    List<String> taken = List.copyOf(waiting);
    waiting.clear();
    return taken;
  }
}
