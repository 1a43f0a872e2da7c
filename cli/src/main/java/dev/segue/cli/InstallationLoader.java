package dev.segue.cli;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Spares a start from opening every bundled library. A search for services, or for a file that is
 * not there, reads the index of each jar on the class path, which takes a tenth of a short run.
 * This looks for such files only where they can be: in Segue's own jars, and in the user's.
 */
final class InstallationLoader extends URLClassLoader {
  /** Segue's services, and the optional settings of two libraries that nearly every run uses. */
  private static final Pattern NOT_IN_LIBRARIES =
      Pattern.compile(
          "META-INF/services/dev\\.segue\\..*|(simplelogger|org-xerial-snappy)\\.properties");

  /** Only a merged jar needs the copies of the service files that are kept here. */
  private static final String SERVICE_COPIES = "META-INF/segue/";

  static final ClassLoader CLASS_PATH = ofClassPath();

  private InstallationLoader(URL[] jars, ClassLoader parent) {
    super("installation", jars, parent);
  }

  /** The loader of the class path, and of some more jars. */
  static ClassLoader with(List<String> jars) {
    return jars.isEmpty() ? CLASS_PATH : new URLClassLoader("jars", urls(jars), CLASS_PATH);
  }

  private static ClassLoader ofClassPath() {
    ClassLoader own = InstallationLoader.class.getClassLoader();
    // Only the launcher says which jars are bundled. Under spark-submit there is none.
    String lib = System.getProperty("segue.lib");
    return lib == null ? own : new InstallationLoader(urls(withoutLibraries(new File(lib))), own);
  }

  @Override
  public @Nullable URL getResource(String name) {
    if (name.startsWith(SERVICE_COPIES)) {
      return null;
    }
    return NOT_IN_LIBRARIES.matcher(name).matches() ? findResource(name) : super.getResource(name);
  }

  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    return NOT_IN_LIBRARIES.matcher(name).matches()
        ? findResources(name)
        : getParent().getResources(name);
  }

  private static List<String> withoutLibraries(File lib) {
    List<String> kept = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      File jar = new File(entry);
      if (!lib.equals(jar.getParentFile()) || jar.getName().startsWith("segue-")) {
        kept.add(entry);
      }
    }
    return kept;
  }

  private static URL[] urls(List<String> jars) {
    URL[] urls = new URL[jars.size()];
    try {
      for (int i = 0; i < urls.length; i++) {
        urls[i] = Path.of(jars.get(i)).toUri().toURL();
      }
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
    return urls;
  }
}
