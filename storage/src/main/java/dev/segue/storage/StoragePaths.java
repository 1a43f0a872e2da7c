package dev.segue.storage;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** Joins and splits the paths that {@link Storage} takes. */
public final class StoragePaths {
  private StoragePaths() {}

  /** Whether a path names its store with a scheme, as {@code s3a://bucket/key} does. */
  public static boolean isRemote(String path) {
    int end = path.indexOf("://");
    return end > 0 && path.indexOf('/') > end && !path.startsWith("file:");
  }

  /** Whether a path's store shows a file only once all of it is written. */
  public static boolean appearsWhole(String path) {
    return path.startsWith("s3a://");
  }

  /** Makes a path absolute and plain, starting a relative one at a folder. */
  public static String resolve(String folder, String path) {
    if (isRemote(path)) {
      return path.endsWith("/") && !path.endsWith("://")
          ? resolve(folder, path.substring(0, path.length() - 1))
          : path;
    }
    String local = path.startsWith("file:") ? path.replaceFirst("^file:(//)?", "") : path;
    return Path.of(folder).resolve(local).toAbsolutePath().normalize().toString();
  }

  /** A resolved path with its symbolic links followed, as far as it exists. */
  public static String withoutLinks(String path) {
    if (isRemote(path)) {
      return path;
    }
    try {
      return Path.of(path).toRealPath().toString();
    } catch (IOException | InvalidPathException missing) {
      String parent = parent(path);
      return parent.equals(path) ? path : child(withoutLinks(parent), name(path));
    }
  }

  /** The path of a name, or of several with slashes between them, inside a folder. */
  public static String child(String folder, String name) {
    return folder.endsWith("/") ? folder + name : folder + "/" + name;
  }

  /** The last part of a path. */
  public static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** The folder that holds a path. */
  public static String parent(String path) {
    return path.substring(0, Math.max(1, path.lastIndexOf('/')));
  }

  /** Whether a resolved path is a folder or lies below it. */
  public static boolean isWithin(String path, String folder) {
    return path.equals(folder) || path.startsWith(child(folder, ""));
  }
}
