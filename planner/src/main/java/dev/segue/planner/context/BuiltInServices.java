package dev.segue.planner.context;

import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;

/**
 * Shows {@link java.util.ServiceLoader} the copy of its service files that each of Segue's
 * artifacts keeps under its own name. A {@code jar-with-dependencies} keeps only one file of each
 * name, and would otherwise lose steps and connectors.
 */
final class BuiltInServices extends ClassLoader {
  /** The connectors that an application adds itself. */
  static final Map<String, String> ARTIFACTS_BY_CONNECTOR =
      Map.of("delta", "segue-delta", "iceberg", "segue-iceberg");

  private static final List<String> ARTIFACTS =
      List.of(
          "segue-operators",
          "segue-sources",
          "segue-sinks",
          "segue-kafka",
          "segue-jdbc",
          "segue-delta",
          "segue-iceberg",
          "segue-testkit");

  BuiltInServices(ClassLoader parent) {
    super(parent);
  }

  @Override
  protected Enumeration<URL> findResources(String name) {
    List<URL> copies = new ArrayList<>();
    for (String artifact : ARTIFACTS) {
      URL copy = getParent().getResource("META-INF/segue/" + artifact + "/" + name);
      if (copy != null) {
        copies.add(copy);
      }
    }
    return Collections.enumeration(copies);
  }
}
