package dev.segue.integration.simulation.graph;

import java.util.Random;

/** Random choices. */
public final class Choices {
  private Choices() {}

  @SafeVarargs
  public static <T> T oneOf(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
