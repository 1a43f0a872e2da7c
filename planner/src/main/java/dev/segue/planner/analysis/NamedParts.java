package dev.segue.planner.analysis;

import dev.segue.spi.error.Limits;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * A job's named streams or tables. Each is resolved once, when it is first referred to.
 *
 * @param <W> how one is written
 * @param <R> what it resolves to
 */
final class NamedParts<W, R> {
  private final String kind;
  private final Map<String, W> written;
  private final Map<String, R> resolved = new LinkedHashMap<>();
  private final List<String> path = new ArrayList<>();

  NamedParts(String kind, Map<String, W> written) {
    this.kind = kind;
    this.written = written;
  }

  /** Resolves a name, or refuses one that is unknown or that refers to itself. */
  R resolve(String name, Location location, BiFunction<String, W, R> resolver) {
    R known = resolved.get(name);
    if (known != null) {
      return known;
    }
    W part = written.get(name);
    if (part == null) {
      throw Names.unknown(kind, name, written.keySet()).at(location);
    }
    if (path.contains(name)) {
      throw new SegueException(
              "the "
                  + kind
                  + " `"
                  + name
                  + "` reads itself: "
                  + String.join(" -> ", path.subList(path.indexOf(name), path.size()))
                  + " -> "
                  + name
                  + ". Break the cycle.")
          .at(location);
    }
    if (path.size() == Limits.NESTING_LEVELS) {
      throw new SegueException(
              kind
                  + "s refer to each other through more than "
                  + Limits.NESTING_LEVELS
                  + " levels, which is the limit.")
          .at(location);
    }
    path.add(name);
    R result = resolver.apply(name, part);
    path.remove(path.size() - 1);
    resolved.put(name, result);
    return result;
  }

  /** The parts that have been resolved. */
  Map<String, R> resolved() {
    return resolved;
  }
}
