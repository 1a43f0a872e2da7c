package dev.segue.sources.file.listing;

import dev.segue.spi.error.SegueException;
import dev.segue.storage.StoragePaths;
import java.nio.file.FileSystems;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.PatternSyntaxException;

/**
 * A path with wildcards: {@code *}, {@code ?}, {@code [a-z]} and <code>{a,b}</code> within a name,
 * and {@code **} for any number of folders. A folder that matches is read whole.
 */
public final class Glob {
  private static final String ANY_FOLDERS = "**";

  private final String folder;
  private final List<String> parts;
  private final List<PathMatcher> patterns;

  private Glob(String folder, List<String> parts) {
    this.folder = folder;
    this.parts = parts;
    patterns = parts.stream().map(Glob::compile).toList();
  }

  /** The glob that a resolved path spells, if it has a wildcard. */
  public static Optional<Glob> of(String path) {
    int start =
        StoragePaths.isRemote(path) ? path.indexOf('/', path.indexOf("://") + "://".length()) : 0;
    for (int at = start; at >= 0 && at < path.length(); at++) {
      if ("*?[{".indexOf(path.charAt(at)) >= 0) {
        int slash = path.lastIndexOf('/', at);
        return Optional.of(
            new Glob(
                path.substring(0, Math.max(1, slash)),
                List.of(path.substring(slash + 1).split("/+"))));
      }
    }
    return Optional.empty();
  }

  /** The folder above the first wildcard. */
  public String folder() {
    return folder;
  }

  /** Whether it looks into each folder there, whatever the name. */
  public boolean entersEveryFolder() {
    return parts.get(0).chars().allMatch(character -> character == '*');
  }

  /** The state of a match at the folder: the parts that may come next. */
  BitSet start() {
    BitSet state = new BitSet();
    enter(state, 0);
    return state;
  }

  /** The state one name further down. It is empty if nothing there or below can match. */
  BitSet step(BitSet state, String name) {
    if (isMatch(state)) {
      return state;
    }
    BitSet next = new BitSet();
    for (int part = state.nextSetBit(0); part >= 0; part = state.nextSetBit(part + 1)) {
      if (parts.get(part).equals(ANY_FOLDERS)) {
        enter(next, part);
      } else if (parts.get(part).equals(name) || patterns.get(part).matches(pathOf(name))) {
        enter(next, part + 1);
      }
    }
    return next;
  }

  boolean isMatch(BitSet state) {
    return state.get(parts.size());
  }

  private void enter(BitSet state, int part) {
    state.set(part);
    if (part < parts.size() && parts.get(part).equals(ANY_FOLDERS)) {
      enter(state, part + 1);
    }
  }

  /** A part whose brackets do not pair up stands for itself. */
  private static PathMatcher compile(String part) {
    String glob = part.replace("\\", "\\\\").replace("[^", "[!").replaceAll("\\*+", "*");
    try {
      return FileSystems.getDefault().getPathMatcher("glob:" + glob);
    } catch (PatternSyntaxException e) {
      return name -> name.toString().equals(part);
    }
  }

  private static Path pathOf(String name) {
    try {
      return Path.of(name);
    } catch (InvalidPathException e) {
      throw new SegueException(
          "a glob cannot match the name `" + name + "` in this locale. Run with `LC_ALL=C.UTF-8`.",
          e);
    }
  }
}
