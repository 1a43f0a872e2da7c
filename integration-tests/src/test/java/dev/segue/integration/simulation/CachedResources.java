package dev.segue.integration.simulation;

import java.io.IOException;
import java.net.URL;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Remembers where resources are. Each start looks for services in every jar, and a schedule has
 * several starts.
 */
final class CachedResources extends ClassLoader {
  private final Map<String, List<URL>> known = new HashMap<>();

  CachedResources() {
    super(CachedResources.class.getClassLoader());
  }

  @Override
  public synchronized Enumeration<URL> getResources(String name) throws IOException {
    if (!known.containsKey(name)) {
      known.put(name, Collections.list(super.getResources(name)));
    }
    return Collections.enumeration(known.get(name));
  }
}
